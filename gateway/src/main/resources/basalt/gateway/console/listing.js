// Tables of things, which sort, come in pages, and become cards on a phone.
import { address, choose } from './address.js';
import { html } from './dom.js';
import { exact } from './format.js';
import { button, note, styled } from './widgets.js';

const PAGE_ROWS = 50;

export const column = (title, cell, options = {}) => ({ title, cell, ...options });

/** A column of numbers, which sorts the largest first. */
export const figure = (title, read, format) =>
  column(title, (row) => format(read(row)), { style: 'number', isDescending: true, order: (row) => -(read(row) ?? -1) });

/** It stays in sight, and keeps the focus, while the rows below it change. Either action may be missing. */
export function pager(text, previous, next) {
  const turning = (action) => ({ currentTarget }) => {
    const section = currentTarget.closest('section');
    if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
    action();
  };
  return html('div', { class: 'pager' },
    html('span', { class: 'faint', role: 'status' }, text),
    button('Previous', turning(previous), { isOff: !previous, 'data-key': 'previous' }),
    button('Next', turning(next), { isOff: !next, 'data-key': 'next' }));
}

/** Returns one page of the rows, and if there are more the pager. Pages count from 1. */
export function pageOf(rows, wanted, turnTo) {
  const pages = Math.ceil(rows.length / PAGE_ROWS);
  const page = Math.max(1, Math.min(pages, Math.floor(Number(wanted)) || 1));
  const shown = rows.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
  const first = (page - 1) * PAGE_ROWS + 1;
  return [shown, pages > 1 && pager(`${exact(first)} to ${exact(first + shown.length - 1)} of ${exact(rows.length)}`,
    page > 1 && (() => turnTo(page - 1)), page < pages && (() => turnTo(page + 1)))];
}

function sorted(rows, { order }) {
  const compare = (a, b) => (a < b ? -1 : Number(a > b));
  return [...rows].sort((a, b) => compare(order(a), order(b)));
}

/**
 * Draws rows under columns. With a `name` it comes in pages and can be sorted, and the address holds
 * both. `key` tells one row from another, and `empty` is what to say if there is none.
 */
export function listing(columns, rows, { name, key, empty, sort: usualSort } = {}) {
  if (rows.length === 0) return note(empty);
  const { [`${name}-sort`]: sort = usualSort, [`${name}-page`]: page } = address().choices;
  const by = columns.find((one) => one.order && one.title === sort);
  const all = by ? sorted(rows, by) : rows;
  const [shown, pages] = name ? pageOf(all, page, (other) => choose({ [`${name}-page`]: other })) : [all];
  const head = (one) => html('th', {
    scope: 'col',
    class: one.style,
    'aria-sort': one === by && (one.isDescending ? 'descending' : 'ascending'),
  }, name && one.order
    ? button(one.title, () => choose({ [`${name}-sort`]: one.title, [`${name}-page`]: '' }))
    : styled('', one.title));
  const line = (row) => html('tr', { 'data-key': key?.(row) },
    columns.map((one) => html('td', { class: one.style, 'data-title': one.title }, one.cell(row))));
  return [pages, html('table', { class: 'listing' },
    html('thead', {}, html('tr', {}, columns.map(head))), html('tbody', {}, shown.map(line)))];
}
