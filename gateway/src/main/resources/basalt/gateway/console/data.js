// The views of tables, rows and SQL.
import { ask, byId, count, html, note, offer, percent, progress, queryOf, show, size, styled, table } from './page.js';

const rowsForm = byId('rows-form');
const sqlForm = byId('sql-form');

const data = (text) => styled('data', text);
const link = (view, name, text) => html('a', { href: `#${view}/${encodeURIComponent(name)}` }, text);
const panel = (title, content) => html('section', {}, html('h2', {}, title), content);
const sizes = (one) => [one.files, size(one.disk), size(one.memory)];

async function detail(name) {
  const { families, indexes, regions } = await ask(`tables/${encodeURIComponent(name)}/regions`);
  return [
    panel(`Families of ${name}`, table(['Family', 'Versions', 'Compression', 'Files', 'Disk', 'Memory'],
      families.map((family) => [data(family.name), family.versions, family.compression, ...sizes(family)]))),
    indexes.length === 0 ? [] : panel('Indexes', table(['Index', 'State'], indexes.map((index) =>
      [index.name, index.ready ? styled('good', 'ready') : progress(index.progress, percent(index.progress))]))),
    panel('Regions', table(['Region', 'From', 'To', 'State', 'Node', 'Reads', 'Writes', 'Files', 'Disk', 'Memory'],
      regions.map((region) => [
        data(region.name + (region.bucket === null ? '' : `, bucket ${region.bucket}`)),
        data(region.start), data(region.end),
        styled({ open: 'good', opening: 'bad', closed: 'faint' }[region.state], region.state),
        region.node, count(region.reads), count(region.writes), ...sizes(region),
      ]))),
  ].flat();
}

export async function refreshTables(chosen) {
  let name = chosen;
  await show('table-list', async () => {
    const tables = await ask('tables');
    name ||= tables[0]?.name;
    return table(['Table', 'State', ''], tables.map((one) => [
      link('tables', one.name, one.name),
      one.enabled ? styled('good', 'enabled') : styled('faint', 'disabled'),
      link('rows', one.name, 'Browse rows'),
    ]), 'There are no tables yet.');
  });
  await show('table-detail', async () => (name ? detail(name) : []));
}

function timeOf(timestamp) {
  const date = new Date(Number(timestamp));
  const isPlausible = date.getUTCFullYear() > 1990 && date.getUTCFullYear() < 2200;
  return [data(timestamp), isPlausible ? html('div', { class: 'faint' }, date.toISOString()) : ''];
}

async function rows() {
  const name = rowsForm.elements.table.value;
  if (!name) return note('There are no tables yet.');
  const page = await ask(`tables/${encodeURIComponent(name)}/rows?${queryOf(rowsForm)}`);
  const lines = page.rows.flatMap((row) => [
    ...row.cells.map((cell, i) => [
      i === 0 ? data(row.key) : '',
      cell.column === row.cells[i - 1]?.column ? styled('faint', 'older') : data(cell.column),
      timeOf(cell.timestamp), data(cell.value),
    ]),
    ...(row.cut ? [['', styled('faint', 'and more cells'), '', '']] : []),
  ]);
  const next = html('button', { id: 'next-rows', value: page.next }, 'Next rows');
  return [table(['Row', 'Column', 'Timestamp', 'Value'], lines, 'No rows.'), ...(page.next === null ? [] : [next])];
}

export const openRows = (chosen) => show('row-list', async () => {
  const select = rowsForm.elements.table;
  offer(select, await ask('tables'));
  if (chosen && chosen !== select.value) {
    rowsForm.reset();
    select.value = chosen;
  }
  return rows();
});

rowsForm.addEventListener('submit', (event) => {
  event.preventDefault();
  show('row-list', rows);
});

byId('row-list').addEventListener('click', ({ target }) => {
  if (target.id === 'next-rows') {
    rowsForm.elements.start.value = target.value;
    show('row-list', rows);
  }
});

// What USE and NEXT VALUE have left behind. The server keeps none of it.
let session = {};

async function runSql() {
  const started = performance.now();
  const result = await ask('sql', { sql: sqlForm.elements.sql.value, session });
  session = result.session;
  byId('sql-schema').textContent = session.schema || 'DEFAULT';
  const took = `in ${Math.round(performance.now() - started)} ms`;
  const many = (number) => `${number} row${number === 1 ? '' : 's'}`;
  if (!result.columns) return note(`${many(result.changed)} changed ${took}.`);
  return [
    note(`${result.cut ? 'The first ' : ''}${many(result.rows.length)} ${took}.`),
    table(result.columns,
      result.rows.map((row) => row.map((value) => (value === null ? styled('faint', 'NULL') : data(value)))), ''),
  ];
}

const runButton = sqlForm.querySelector('button');

sqlForm.addEventListener('submit', async (event) => {
  event.preventDefault();
  runButton.disabled = true;
  await show('sql-result', runSql);
  runButton.disabled = false;
});

sqlForm.addEventListener('keydown', (event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) runButton.click();
});
