import '@fontsource-variable/inter/wght.css';
import '../styles/base.css';
import '../styles/layout.css';
import '../styles/leaves.css';
import '../styles/work.css';
import '../styles/account.css';
import '../styles/data.css';
import { type ReactNode, Suspense } from 'react';
import { Shell } from '../ui/shell.tsx';

export default function Layout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>
        <Shell>
          <Suspense>{children}</Suspense>
        </Shell>
      </body>
    </html>
  );
}
