// A table's rows, a page at a time.
import { choose, go, href, hrefWith, queryOf } from './address.js';
import { answerOf, refresh } from './answers.js';
import { byId, html } from './dom.js';
import { clockTime, dateTime, many, size } from './format.js';
import { pager } from './listing.js';
import { pathOf } from './server.js';
import { isLong, openCell } from './value.js';
import { answered, button, data, field, form, heading, input, link, note, panel, select, styled, tableOptions } from './widgets.js';

const MATCHES = [['from', 'from'], ['exact', 'equal to'], ['prefix', 'starting with']];
const USUAL_VERSIONS = '3';
const PATIENCE_MILLIS = 35_000;

/** A program may use any number as a timestamp. */
function timeOf(timestamp) {
  const year = new Date(Number(timestamp)).getUTCFullYear();
  return [year > 1990 && year < 2200 && html('div', {}, dateTime(Number(timestamp))), html('div', { class: 'faint' }, timestamp)];
}

function valueOf(table, row, cell) {
  if (cell.size === 0) return styled('faint', 'empty');
  if (!cell.cut && !cell.binary && !isLong(cell.value)) return data(cell.value);
  const path = pathOf(table, `value${queryOf({ row: row.key, column: cell.column, timestamp: cell.timestamp })}`);
  return [
    html('div', { class: cell.binary ? 'clamped binary' : 'clamped' }, data(cell.value)),
    button(`Open ${cell.binary ? 'bytes' : 'text'}, ${size(cell.size)}`, () => openCell(row.key, cell.column, path), { class: 'small' }),
  ];
}

function linesOf(row, page, { table, choices }) {
  const alone = (skip) => href('rows', table, { ...choices, match: 'exact', start: row.key, end: '', at: '', before: '', skip });
  const key = html('th', { scope: 'rowgroup', rowspan: row.cells.length + Number(row.cut) },
    html('div', { class: 'clamped', title: row.key }, link(alone(), data(row.key))));
  return html('tbody', { 'data-key': row.key },
    row.cells.map((cell, i) => html('tr', {}, i === 0 && key,
      html('td', { class: 'column' }, cell.column === row.cells[i - 1]?.column
        ? styled('faint', 'older') : html('div', { class: 'clamped', title: cell.column }, data(cell.column))),
      html('td', { class: 'value' }, valueOf(table, row, cell)),
      html('td', { class: 'time' }, timeOf(cell.timestamp)))),
    row.cut && html('tr', {}, html('td', { colspan: 3 },
      link(alone(Number(choices.skip ?? 0) + page.cellsPerFamily), 'More cells of this row'))));
}

/** Says that the key which was asked for is not there, lest the next row be taken for it. */
function absence(page, { match = 'from', start, filter, skip }) {
  const isMissing = start && match !== 'prefix' && !page.hasStart && !page.previous && !skip;
  if (!isMissing) return page.rows.length === 0 && note(start || filter ? 'No rows were found.' : 'There are no rows.');
  return html('p', { id: 'not-found', class: 'notice' }, 'Row ', data(start),
    filter ? ' was not found, or the filter leaves it out.' : ' was not found.',
    page.rows.length > 0 && ' These rows come after it.');
}

const rowList = (page, at) => [
  absence(page, at.choices),
  at.choices.skip && note(`The first ${at.choices.skip} cells of each family are left out. `,
    link(hrefWith({ skip: '' }), 'Show them.')),
  page.rows.length > 0 && html('table', { class: 'rows' },
    html('thead', {}, html('tr', {}, ['Row', 'Column', 'Value', 'Timestamp'].map((title) => html('th', { scope: 'col' }, title)))),
    page.rows.map((row) => linesOf(row, page, at))),
];

function question({ table, choices }, tables, path) {
  const { match = 'from', start, end, versions = USUAL_VERSIONS, filter } = choices;
  const show = ({ table: name, ...fields }) => {
    go(href('rows', name, fields));
    refresh(path);
  };
  // Keys and filters are one table's, so another starts afresh.
  const switchTo = (name) => {
    go(href('rows', name));
    queueMicrotask(() => byId('rows-form').reset());
  };
  return form({ id: 'rows-form', class: 'fields' }, show,
    field('Table', select('table', table, tableOptions(tables, table), switchTo)),
    field('Keys', select('match', match, MATCHES)),
    field('Key', input('start', start, { placeholder: 'text, or \\xNN for a byte' }), 'grow'),
    field('End before', input('end', end), 'grow end'),
    field('Versions', input('versions', versions, { type: 'number', min: 1, required: true })),
    field('Filter', input('filter', filter, { placeholder: "ColumnPrefixFilter('a')" }), 'grow filter'),
    html('button', { class: 'primary' }, 'Show'));
}

export function drawRows({ table: named, choices }) {
  const tables = answerOf('tables');
  const table = named || (tables.data?.find((one) => one.enabled) ?? tables.data?.[0])?.name;
  if (!table) {
    return [heading('Rows'), panel('row-list', '', answered(tables, () =>
      note('There are no tables yet. ', link('#connect', 'Create the first one.'))))];
  }
  // The first table may be another by the next answer, so the address must name this one.
  if (!named) location.replace(href('rows', table, choices));
  const at = { table, choices };
  const { match, start, end, filter, skip, before, versions = USUAL_VERSIONS } = choices;
  const path = pathOf(table, `rows${queryOf({ match, start, end, filter, skip, before, versions, at: choices.at })}`);
  const answer = answerOf(path, { isLive: false, patienceMillis: PATIENCE_MILLIS });
  const page = answer.data;
  return [
    heading('Rows', link(href('tables', table), `About ${table}`)),
    panel('question', '', question(at, tables, path)),
    panel('row-list', '',
      pager(page && `${many(page.rows.length, 'row')} of ${table}, read at ${clockTime(answer.time)}`,
        page?.previous && (() => choose({ before: page.previous, at: '' })),
        page?.next && (() => choose({ at: page.next, before: '' }))),
      answered(answer, () => rowList(page, at))),
  ];
}
