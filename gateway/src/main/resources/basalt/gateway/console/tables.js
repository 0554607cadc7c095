// All tables, with what each takes and serves.
import { amend, href } from './address.js';
import { answerOf } from './answers.js';
import { count, exact, size } from './format.js';
import { column, figure, listing } from './listing.js';
import { answered, badge, field, form, heading, input, link, panel, tableLink } from './widgets.js';

export const stateOf = (table) => (table.enabled ? badge('good', 'enabled') : badge('faint', 'disabled'));

export const RATES = [figure('Reads/s', (one) => one.readRate, count), figure('Writes/s', (one) => one.writeRate, count)];

export const SIZES = [
  figure('Files', (one) => one.files, exact),
  figure('Disk', (one) => one.disk, size),
  figure('Memory', (one) => one.memory, size),
];

const COLUMNS = [
  column('Table', (table) => tableLink(table.name), { style: 'key', order: (table) => table.name.toLowerCase() }),
  column('State', stateOf),
  figure('Regions', (table) => table.regions, exact),
  ...RATES,
  ...SIZES,
  column('', (table) => link(href('rows', table.name), 'Rows'), { style: 'action' }),
];

export function drawTables({ choices: { find = '' } }) {
  const oninput = (event) => amend({ find: event.currentTarget.value, 'tables-page': '' });
  const isFound = (table) => table.name.toLowerCase().includes(find.trim().toLowerCase());
  return [
    heading('Tables', form({}, () => {}, field('Find', input('find', find, { type: 'search', oninput })))),
    panel('table-list', '', answered(answerOf('tables?figures=true'), (tables) =>
      listing(COLUMNS, tables.filter(isFound), {
        name: 'tables',
        sort: 'Table',
        key: (table) => table.name,
        empty: tables.length === 0
          ? ['There are no tables yet. ', link('#connect', 'Create the first one.')]
          : `No table has “${find}” in its name.`,
      }))),
  ];
}
