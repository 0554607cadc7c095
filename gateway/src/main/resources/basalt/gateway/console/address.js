// The address holds the view, as #VIEW/TABLE?CHOICES, so that Reload, Back and links all work.
import { redraw } from './screen.js';

/** Browsers ignore a page that changes its address with every key that is typed. */
const TYPING_MILLIS = 250;

let current = parse(location.hash);
let pending;
const listeners = [];

function parse(hash) {
  const [, view, table, query] = /^#?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(hash);
  return {
    view: view || 'overview',
    table: new URLSearchParams(`table=${table}`).get('table'),
    choices: Object.fromEntries(new URLSearchParams(query)),
  };
}

/** Returns the `view`, its `table` and its `choices`. */
export const address = () => current;

/** Leaves out the choices that are empty. */
export function queryOf(choices) {
  const query = new URLSearchParams(Object.entries(choices).filter(([, value]) => value)).toString();
  return query && `?${query}`;
}

export const href = (view, table = '', choices = {}) =>
  `#${view}${table && `/${encodeURIComponent(table)}`}${queryOf(choices)}`;

/** Returns the present address with other choices. */
export const hrefWith = (choices) => href(current.view, current.table, { ...current.choices, ...choices });

function save() {
  if (pending) history.replaceState(null, '', hrefWith({}));
  clearTimeout(pending);
  pending = undefined;
}

/** Changes some choices, as a step that Back undoes. */
export function choose(choices) {
  go(hrefWith(choices));
}

export function go(target) {
  save();
  if (target !== hrefWith({})) history.pushState(null, '', target);
  current = parse(target);
  redraw();
}

/** Changes some choices within the present step, as for what is being typed. */
export function amend(choices) {
  current = parse(hrefWith(choices));
  clearTimeout(pending);
  pending = setTimeout(save, TYPING_MILLIS);
  redraw();
}

/** Tells when a link, Back or Forward has changed the address, and what it was before. */
export function onArrival(listener) {
  listeners.push(listener);
}

addEventListener('hashchange', () => {
  clearTimeout(pending);
  pending = undefined;
  const before = current;
  current = parse(location.hash);
  listeners.forEach((listener) => listener(before));
});

addEventListener('focusout', save);
