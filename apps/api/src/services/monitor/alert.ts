export const ALERT_CODES = [
  'check-not-diseased',
  'mock-diseased',
  'resistant-check-diseased',
  'replicate-disagrees',
  'far-from-history',
  'photos-overdue',
  'photos-poor',
  'leaf-count',
  'inbox',
] as const;

export interface Alert {
  code: (typeof ALERT_CODES)[number];
  /** Stays the same while the cause does, so that an alert is sent or dismissed once. */
  key: string;
  message: string;
  /** The dashboard's page with the evidence. */
  href: string;
}

type Params = Record<string, string | number | null | (string | number)[]>;

export function pageOf(path: string, params: Params): string {
  const pairs = Object.entries(params).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, String(value)]),
  );
  return `${path}?${new URLSearchParams(pairs)}`;
}

export function alert(
  code: Alert['code'],
  cause: (string | number | null)[],
  message: string,
  href: string,
): Alert {
  return { code, key: [code, ...cause].join('/'), message, href };
}

export const percent = (severity: number): string => `${severity.toFixed(severity < 10 ? 1 : 0)}%`;
