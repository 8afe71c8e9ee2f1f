import type { ReactNode } from 'react';
import { Missing, Title } from '../ui/states.tsx';

export default function NotFound(): ReactNode {
  return (
    <>
      <Title>Not found</Title>
      <Missing what="page" />
    </>
  );
}
