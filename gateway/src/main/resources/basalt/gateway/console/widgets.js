// The parts that views are made of.
import { href } from './address.js';
import { status } from './answers.js';
import { html } from './dom.js';
import { clockTime } from './format.js';

export const styled = (style, ...content) => html('span', { class: style }, content);

/** Users' text. Right-to-left text or marks in it do not turn what is around it. */
export const data = (text) => html('bdi', { class: 'data' }, text);

export const code = (text) => html('code', {}, text);
export const note = (...content) => html('p', { class: 'faint' }, content);
export const alert = (message) => html('p', { class: 'alert', role: 'alert' }, message);
export const link = (target, ...content) => html('a', { href: target }, content);
export const tableLink = (name) => link(href('tables', name), name);

/** The tone is 'good', 'warn', 'bad' or 'faint'. */
export const badge = (tone, text) => styled(`badge ${tone}`, text);

export const progress = (share, text) => styled('meter', html('progress', { value: share || 0 }), text);

/** A button that is off can still hold the focus, which one with `disabled` would lose. */
export const button = (text, action, { isOff = false, ...attributes } = {}) =>
  html('button', { type: 'button', 'aria-disabled': String(isOff), onclick: (event) => isOff || action(event), ...attributes }, text);

export const heading = (title, ...beside) =>
  html('div', { class: 'heading' }, html('h1', { tabindex: -1 }, title), beside);

export const panel = (id, title, ...content) =>
  html('section', { id, tabindex: -1 }, title && html('h2', {}, title), content);

/** A form that calls the action with its fields. */
export const form = (attributes, action, ...content) => html('form', {
  ...attributes,
  onsubmit(event) {
    event.preventDefault();
    action(Object.fromEntries(new FormData(event.currentTarget)));
  },
}, content);

export const field = (label, control, style) => html('label', { class: style }, html('span', {}, label), control);

export const input = (name, value, attributes = {}) =>
  html('input', { name, value: value ?? '', autocomplete: 'off', autocapitalize: 'none', spellcheck: 'false', ...attributes });

/** Each option is its value and its text. */
export const select = (name, chosen, options, onChange) => html('select',
  { name, onchange: onChange && ((event) => onChange(event.currentTarget.value)) },
  options.map(([value, text]) => html('option', { value, 'data-key': value, selected: value === chosen }, text)));

/** Offers the tables' names. The chosen one is among them also before they have come, or if it is gone. */
export function tableOptions(tables, chosen) {
  const names = tables.data?.map((table) => table.name) ?? [];
  return (chosen && !names.includes(chosen) ? [chosen, ...names] : names).map((name) => [name, name]);
}

/** Text to type somewhere else. */
export function command(text) {
  const copy = ({ currentTarget }) => navigator.clipboard.writeText(text).then(() => {
    currentTarget.textContent = 'Copied';
  });
  return html('div', { class: 'command' }, html('pre', {}, text),
    navigator.clipboard && button('Copy', copy, { class: 'small' }));
}

/** Draws an answer's data, or says that it is on its way or why it is not. Old data is marked as that. */
export function answered(answer, draw) {
  const isSilent = Boolean(status().failure);
  if (answer.data === undefined) {
    if (isSilent) return note('This will appear when the server answers.');
    return answer.failure ? alert(answer.failure.message) : html('p', { class: 'faint loading' }, 'Loading…');
  }
  const isOld = isSilent || Boolean(answer.failure);
  return [
    isOld && html('p', { class: 'old-mark' }, `Old: as of ${clockTime(answer.time)}. `, !isSilent && answer.failure.message),
    html('div', { class: isOld ? 'answer old' : 'answer' }, draw(answer.data)),
  ];
}
