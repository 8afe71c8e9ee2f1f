export function amount(value: number | null | undefined, unit = '', digits = 1): string {
  if (value == null) return '–';
  return `${value.toFixed(digits).replace('-', '−')}${unit === '%' || !unit ? unit : ` ${unit}`}`;
}

export function pValue(p: number | null | undefined): string {
  return p == null ? '–' : p < 0.001 ? '< 0.001' : p.toFixed(3);
}

/** "late-blight" and "MORE_RESISTANT" as they would start a sentence. */
export function words(code: string): string {
  const text = code.toLowerCase().replace(/[-_]/g, ' ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function day(iso: string): string {
  return new Date(iso).toLocaleDateString('en-GB', {
    day: 'numeric',
    month: 'short',
    year: 'numeric',
  });
}

export function moment(iso: string): string {
  return `${day(iso)}, ${new Date(iso).toLocaleTimeString('en-GB', { timeStyle: 'short' })}`;
}

/** YYYY-MM-DD, which names no time zone. */
export function calendarDay(date: string): string {
  return day(`${date}T12:00`);
}

/** By this device's clock, as YYYY-MM-DDTHH:MM:SS. */
export function localNow(): string {
  return new Date(Date.now() - 60_000 * new Date().getTimezoneOffset()).toISOString().slice(0, 19);
}
