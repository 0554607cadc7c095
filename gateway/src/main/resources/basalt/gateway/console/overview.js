// The whole database at a glance.
import { go, href } from './address.js';
import { answerOf, status } from './answers.js';
import { chart } from './chart.js';
import { firstSteps } from './connect.js';
import { html } from './dom.js';
import { age, ago, count, duration, exact, micros, percent, size } from './format.js';
import { heatMap } from './heat.js';
import { column, figure, listing } from './listing.js';
import { OPERATIONS, trend } from './trends.js';
import { answered, badge, data, field, heading, panel, progress, select, tableLink, tableOptions } from './widgets.js';

const SHOWN_SLOW = 15;

const ofAll = (nodes, list) => nodes.flatMap((node) => node[list].map((item) => ({ item, node: node.address })));

function healthOf(node) {
  if (status().failure) return badge('faint', 'unknown');
  if (!node.latencies.get) return badge('bad', 'does not answer');
  return node.problems.length === 0 ? badge('good', 'healthy') : badge('bad', 'needs attention');
}

const use = (title, name) => column(title, ({ figures }) => {
  const [used, max] = [figures[`${name}_used_bytes`], figures[`${name}_max_bytes`]];
  return max === undefined ? '–' : progress(used / max, `${size(used)} of ${size(max)}`);
});

const nodeList = (nodes) => listing([
  column('Node', (node) => node.address, { style: 'key' }),
  column('Role', (node) => (node.master ? 'master' : 'member')),
  column('Health', healthOf),
  column('Up', (node) => age(status().time - node.started)),
  figure('Regions', (node) => (node.latencies.get ? node.regions : undefined), exact),
  use('Heap', 'heap'), use('Memtables', 'memtable'), use('Cache', 'cache'),
], nodes, { key: (node) => node.address });

const taskList = (nodes) => listing([
  column('Work', ({ item }) => item.kind.replace('_', ' ')),
  column('Of', ({ item }) => item.subject, { style: 'text' }),
  column('Node', ({ node }) => node),
  column('Progress', ({ item }) => progress(item.progress, percent(item.progress))),
], ofAll(nodes, 'tasks'), { name: 'tasks', empty: 'No flush, compaction, recovery, index build or scrub is running.' });

const slowList = (nodes) => listing([
  column('When', ({ item }) => ago(item.age)),
  figure('Took', ({ item }) => item.took, duration),
  column('Request', ({ item }) => (item.actions > 1 ? `${item.actions} writes` : item.operation)),
  column('Table', ({ item }) => tableLink(item.table), { style: 'name' }),
  column('Row', ({ item }) => data(item.row), { style: 'text' }),
  column('Node', ({ node }) => node),
], ofAll(nodes, 'slow').sort((a, b) => a.item.age - b.item.age).slice(0, SHOWN_SLOW), { empty: 'No request has been slow.' });

function traffic({ table, choices }, tables) {
  const lines = (id, title, names, format) =>
    panel(`${id}-chart`, title, answered(status(), () => chart(trend(id), names, format)));
  const picker = select('table', table, [['', 'the busiest'], ...tableOptions(tables, table)],
    (name) => go(href('overview', name, choices)));
  return [
    html('div', { class: 'cards' },
      lines('rate', 'Requests a second', OPERATIONS, count),
      lines('latency', 'Latency, 99th percentile', OPERATIONS, micros),
      lines('cache', 'Cache hits', ['blocks'], percent)),
    heatMap(table, choices, field('Table', picker)),
  ];
}

export function drawOverview(at) {
  const tables = answerOf('tables');
  const problems = ofAll(status().data ?? [], 'problems');
  return [
    heading('Overview'),
    problems.length > 0 && panel('problems', 'Problems', answered(status(), () =>
      html('ul', {}, problems.map(({ item, node }) => html('li', {}, `${node}: ${item}`))))),
    tables.data?.length === 0 ? firstSteps() : traffic(at, tables),
    panel('nodes', 'Nodes', answered(status(), nodeList)),
    panel('tasks', 'Background work', answered(status(), taskList)),
    panel('slow', 'Slow requests', answered(status(), slowList)),
  ];
}
