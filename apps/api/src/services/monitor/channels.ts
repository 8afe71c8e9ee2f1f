import { UserError } from '#grading';
import type { Alert } from './alert.ts';

export interface Notice {
  experiment: { id: number; name: string };
  alerts: { code: Alert['code']; message: string; url: string }[];
}

/** Resolves once the notice has been taken. */
export type Channel = (notice: Notice) => Promise<void>;

export interface AlertSettings {
  webhook?: string;
  smtp?: string;
  to?: string;
  from?: string;
}

const TIMEOUT_MS = 15_000;

const textOf = ({ alerts }: Notice) =>
  alerts.map(({ message, url }) => `${message}\n${url}`).join('\n\n');

function checkUrl(name: string, url: string, protocols: string[]): void {
  if (!protocols.includes(URL.parse(url)?.protocol.slice(0, -1) ?? ''))
    throw new UserError(
      `${name} must start with ${protocols.map((protocol) => `${protocol}://`).join(' or ')}.`,
    );
}

function webhook(url: string): Channel {
  checkUrl('LEAFGRADE_ALERT_WEBHOOK', url, ['https', 'http']);
  return async (notice) => {
    // Chat services show `text`, and take <, > and & in it for markup.
    const text = `${notice.experiment.name}\n\n${textOf(notice)}`
      .replaceAll('<', '‹')
      .replaceAll('>', '›');
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ text, ...notice }),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`it answered ${response.status}`);
  };
}

function mail(url: string, { to, from }: AlertSettings): Channel {
  checkUrl('LEAFGRADE_ALERT_SMTP', url, ['smtps', 'smtp']);
  if (!to || !from)
    throw new UserError('Alerts by mail also need LEAFGRADE_ALERT_TO and LEAFGRADE_ALERT_FROM.');
  return async (notice) => {
    const { createTransport } = await import('nodemailer');
    await createTransport(url).sendMail({
      to,
      from,
      subject: `leafgrade: ${notice.experiment.name}`,
      text: textOf(notice),
    });
  };
}

/** By name. There are none unless the server is given their addresses. */
export function channelsOf(settings: AlertSettings): Map<string, Channel> {
  const channels = new Map<string, Channel>();
  if (settings.webhook) channels.set('webhook', webhook(settings.webhook));
  if (settings.smtp) channels.set('mail', mail(settings.smtp, settings));
  return channels;
}
