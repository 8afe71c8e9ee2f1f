'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import Image from 'next/image';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { type ReactNode, useCallback } from 'react';
import { UserMenu } from '../account/menu.tsx';
import { isEntrance } from '../api/client.ts';

// A server on this machine or this network is there even when the browser thinks it is offline.
const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

export function Tabs({
  label,
  links,
}: {
  label: string;
  links: [href: string, text: string][];
}): ReactNode {
  const path = usePathname();
  const reveal = useCallback(
    (tab: HTMLAnchorElement | null) =>
      tab?.parentElement?.scrollTo(tab.offsetLeft - innerWidth / 3, 0),
    [],
  );
  return (
    <nav className="tabs no-print" aria-label={label}>
      {links.map(([href, text]) => (
        <Link
          key={href}
          href={href}
          ref={href.split('?')[0] === path ? reveal : undefined}
          prefetch={href === '/explorer/' ? false : null}
          aria-current={href.split('?')[0] === path ? 'page' : undefined}
        >
          {text}
        </Link>
      ))}
    </nav>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const inside = !isEntrance(usePathname());
  return (
    <QueryClientProvider client={queries}>
      <header className="masthead no-print">
        <Link href="/" className="brand">
          <Image src="/icon.svg" alt="" width={22} height={22} /> leafgrade
        </Link>
        {inside && (
          <Tabs
            label="Main"
            links={[
              ['/', 'Experiments'],
              ['/cultivars/', 'Cultivars'],
              ['/protocols/', 'Protocols'],
              ['/models/', 'Models'],
              ['/labels/', 'Scale labels'],
              ['/explorer/', 'GraphQL'],
            ]}
          />
        )}
        {inside && <UserMenu />}
      </header>
      <main>{children}</main>
    </QueryClientProvider>
  );
}
