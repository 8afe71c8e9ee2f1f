import type { UseQueryResult } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';

export function Problem({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <p className="notice blocker" role="alert">
        {error.message}
      </p>
    )
  );
}

export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (query.data === undefined) {
    return query.error ? (
      <Problem error={query.error} />
    ) : (
      <p className="loading" role="status">
        Loading…
      </p>
    );
  }
  return (
    <>
      <Problem error={query.error} />
      {children(query.data)}
    </>
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="card empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </section>
  );
}

export function Missing({ what }: { what: string }): ReactNode {
  return (
    <Empty title={`There is no such ${what}`}>
      It may have been deleted, or be open only to its members.{' '}
      <Link href="/">See all experiments</Link>.
    </Empty>
  );
}

export function Title({ children }: { children: string }): ReactNode {
  return <title>{`${children} · leafgrade`}</title>;
}
