// The dialog that shows one value whole.
import { byId, html, show } from './dom.js';
import { exact, many } from './format.js';
import { ask, urlOf } from './server.js';
import { alert, button, data, note } from './widgets.js';

const LONG_CHARACTERS = 80;
const MAX_DUMPED_BYTES = 256 << 10;
const PATIENCE_MILLIS = 35_000;

/** Counts the openings, so that a slow value does not land in a later one. */
let openings = 0;

/** Whether a table may show less than all of it. */
export const isLong = (text) => text.length > LONG_CHARACTERS || text.includes('\n');

function fill(title, ...content) {
  const dialog = byId('value');
  show(dialog, html('div', { class: 'toolbar' }, html('h2', { id: 'value-title' }, title),
    button('Close', () => dialog.close(), { autofocus: true })), content);
}

function open(title, ...content) {
  fill(title, content);
  byId('value').showModal();
  return ++openings;
}

const whole = (text) => html('pre', { tabindex: 0, dir: 'auto' }, text);

export function openText(title, text) {
  open(title, whole(text));
}

function textOf(bytes) {
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    return /[^\P{Cc}\t\n\r]/u.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

function dump(bytes) {
  const hex = (number, width) => number.toString(16).padStart(width, '0');
  const lines = [];
  for (let offset = 0; offset < Math.min(bytes.length, MAX_DUMPED_BYTES); offset += 16) {
    const part = [...bytes.subarray(offset, offset + 16)];
    const ascii = part.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : '.')).join('');
    lines.push(`${hex(offset, 6)}  ${part.map((byte) => hex(byte, 2)).join(' ').padEnd(47)}  ${ascii}`);
  }
  return [
    bytes.length === 8 && note(`As a counter it is ${new DataView(bytes.buffer).getBigInt64(0)}.`),
    bytes.length > MAX_DUMPED_BYTES && note(`These are the first ${exact(MAX_DUMPED_BYTES)}. The download has all.`),
    html('pre', { tabindex: 0, class: 'dump' }, lines.join('\n')),
  ];
}

/** Fetches a cell's bytes from a path, and shows them as text if that is what they are. */
export async function openCell(row, column, path) {
  const title = [data(row), ' · ', data(column)];
  const opening = open(title, note('Loading…'));
  const content = await ask(path, { patienceMillis: PATIENCE_MILLIS }).then((buffer) => {
    const bytes = new Uint8Array(buffer);
    const text = textOf(bytes);
    return [
      note(`${many(bytes.length, 'byte')}. `, html('a', { href: urlOf(path), download: 'value' }, 'Download')),
      text === undefined ? dump(bytes) : whole(text),
    ];
  }, (failure) => alert(failure.message));
  if (opening === openings) fill(title, content);
}
