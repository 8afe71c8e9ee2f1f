import { useMutation } from '@tanstack/react-query';
import { post } from '../api/client.ts';

/** Posts to a route under /auth. */
export function useAuth<Body extends object>(route: string, onSuccess?: () => void) {
  return useMutation({ mutationFn: (body: Body) => post(`/auth/${route}`, body), onSuccess });
}

/** Loads a page afresh, so that nothing stays in memory of whoever was signed in before. */
export function startAt(path: string | null): void {
  const isOwn = path?.startsWith('/');
  // After the origin, not even `//elsewhere` can name another site.
  location.replace(location.origin + (isOwn ? path : '/'));
}
