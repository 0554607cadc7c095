// What all views share. Data only ever becomes text nodes, never markup.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  children.flat().forEach((child) => node.append(child));
  return node;
}

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const styled = (style, text) => html('span', { class: style }, text);

export const note = (text) => html('p', { class: 'faint' }, text);

export const progress = (share, text) =>
  html('span', {}, html('progress', { value: share || 0 }), text);

export function table(headers, rows, ifEmpty) {
  if (rows.length === 0) return note(ifEmpty);
  const line = (tag, cells) => html('tr', {}, cells.map((cell) => html(tag, {}, cell)));
  return html('table', {},
    html('thead', {}, line('th', headers)),
    html('tbody', {}, rows.map((row) => line('td', row))));
}

/** Calls the server, and throws its message if it refuses. */
export async function ask(path, body) {
  // A page's address may hold a password, with which no request can be made.
  const response = await fetch(new URL(`console/${path}`, location.origin + location.pathname),
    body && {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

const latestDraws = new Map();

/** Shows what a function draws, or why it failed, unless a later one has been started. */
export async function show(id, draw) {
  const drawing = draw().catch((failure) => html('p', { class: 'bad data', role: 'alert' }, failure.message));
  latestDraws.set(id, drawing);
  const nodes = [await drawing].flat();
  const old = byId(id).childNodes;
  // Leaving equal nodes alone keeps the reader's selection.
  const isSame = old.length === nodes.length && nodes.every((node, i) => node.isEqualNode(old[i]));
  if (latestDraws.get(id) === drawing && !isSame) byId(id).replaceChildren(...nodes);
}

/** Brings a list of tables up to date, and keeps what is chosen. */
export function offer(select, tables) {
  const names = tables.map((one) => one.name);
  const options = [...select.options];
  options.filter((option) => option.value && !names.includes(option.value)).forEach((option) => option.remove());
  names.filter((name) => !options.some((option) => option.value === name))
    .forEach((name) => select.add(new Option(name, name)));
}

export const queryOf = (form) => new URLSearchParams(new FormData(form));

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function scaled(value, step, units) {
  const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log(value) / Math.log(step))));
  const rest = value / step ** power;
  return `${rest < 10 ? Number(rest.toFixed(1)) : Math.round(rest)}${units[power]}`;
}

export const count = (value) => scaled(value, 1000, ['', 'k', 'M', 'G']);
export const size = (bytes) => scaled(bytes, 1024, [' B', ' kB', ' MB', ' GB', ' TB']);
export const micros = (value) => scaled(value, 1000, [' µs', ' ms', ' s']);
export const percent = (share) => `${Math.round(100 * share)}%`;

export function age(millis) {
  const seconds = Math.max(0, millis / 1000);
  const [length, unit] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([one]) => seconds >= 2 * one) ?? [1, 's'];
  return `${Math.floor(seconds / length)} ${unit}`;
}
