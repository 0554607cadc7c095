// Numbers and times as people read them.

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** A figure that is not known is a dash, never 0. */
function scaled(value, step, units) {
  if (!Number.isFinite(value)) return '–';
  const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log(value) / Math.log(step))));
  const rest = value / step ** power;
  if (rest > 0 && rest < 0.1) return `<0.1${units[power]}`;
  return `${rest < 10 ? Number(rest.toFixed(1)) : Math.round(rest)}${units[power]}`;
}

export const count = (value) => scaled(value, 1000, ['', 'k', 'M', 'G']);
export const size = (bytes) => scaled(bytes, 1024, [' B', ' kB', ' MB', ' GB', ' TB']);
export const micros = (value) => scaled(value, 1000, [' µs', ' ms', ' s']);
export const percent = (share) => (Number.isFinite(share) ? `${Math.round(100 * share)}%` : '–');
export const exact = (number) => number?.toLocaleString('en') ?? '–';
export const many = (number, noun) => `${exact(number)} ${noun}${number === 1 ? '' : 's'}`;

export function age(millis) {
  const seconds = Math.max(0, millis / 1000);
  const [length, unit] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([one]) => seconds >= 2 * one) ?? [1, 's'];
  return `${Math.floor(seconds / length)} ${unit}`;
}

export const ago = (millis) => (millis < 1000 ? 'just now' : `${age(millis)} ago`);

export function duration(millis) {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  return millis < 10_000 ? `${(millis / 1000).toFixed(1)} s` : age(millis);
}

/** Both are in the browser's zone. Swedish has ISO's order. */
export const clockTime = (millis) => new Date(millis).toLocaleTimeString('sv');
export const dateTime = (millis) => new Date(millis).toLocaleString('sv');
