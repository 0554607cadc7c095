// One table: its traffic, regions, families and indexes.
import { href } from './address.js';
import { answerOf } from './answers.js';
import { html } from './dom.js';
import { count, exact, percent, size } from './format.js';
import { heatMap } from './heat.js';
import { column, figure, listing } from './listing.js';
import { pathOf } from './server.js';
import { RATES, SIZES, stateOf } from './tables.js';
import { answered, badge, data, heading, note, panel, progress, styled } from './widgets.js';

const TONES = { open: 'good', opening: 'warn', closed: 'faint', 'no answer': 'bad' };

const totals = (table) => html('dl', { class: 'totals' }, [
  ['Reads a second', count(table.readRate)],
  ['Writes a second', count(table.writeRate)],
  ['On disk', size(table.disk)],
  ['In memory', size(table.memory)],
  ['Regions', exact(table.regions.length)],
].map(([title, value]) => html('div', {}, html('dt', {}, title), html('dd', {}, value))));

const regionList = ({ regions }) => listing([
  column('From', (region) => [region.bucket !== null && `bucket ${region.bucket}, `,
    region.start ? data(region.start) : styled('faint', 'the start')], { style: 'key', order: () => 0 }),
  column('Before', (region) => (region.end ? data(region.end) : styled('faint', 'the end')), { style: 'text' }),
  column('State', (region) => badge(TONES[region.state], region.state)),
  column('Node', (region) => region.node, { order: (region) => region.node }),
  ...RATES,
  ...SIZES,
  column('Region', (region) => styled('faint', data(region.name))),
], regions, { name: 'regions', sort: 'From', key: (region) => region.name });

const familyList = ({ families }) => listing([
  column('Family', (family) => data(family.name), { style: 'key' }),
  figure('Versions', (family) => family.versions, exact),
  column('Compression', (family) => family.compression.toLowerCase()),
  ...SIZES,
], families);

const indexList = ({ indexes }) => listing([
  column('Index', (index) => index.name, { style: 'key' }),
  column('State', (index) => (index.ready ? badge('good', 'ready') : progress(index.progress, percent(index.progress)))),
], indexes);

export function drawTable({ table, choices }) {
  const answer = answerOf(pathOf(table, 'regions'));
  const known = answer.data;
  return [
    heading(table, known && stateOf(known), html('a', { class: 'button', href: href('rows', table) }, 'Browse its rows')),
    panel('totals', '', answered(answer, totals),
      known?.regions.some((region) => region.disk === undefined) && note('These leave out the regions that no node has reported.')),
    known && [
      panel('regions', 'Regions', answered(answer, regionList)),
      heatMap(table, choices),
      panel('families', 'Families', answered(answer, familyList)),
      known.indexes.length > 0 && panel('indexes', 'Indexes', answered(answer, indexList)),
    ],
  ];
}
