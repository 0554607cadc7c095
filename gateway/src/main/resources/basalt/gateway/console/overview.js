import { chart } from './chart.js';
import { age, ask, count, html, micros, percent, progress, show, size, styled, sum, table } from './page.js';

const OPERATIONS = ['get', 'write', 'scan', 'endpoint'];
const KEPT_MILLIS = 600_000;
const SHOWN_SLOW = 20;

let before = { time: 0, nodes: [] };
let history = [];

/** Bucket i holds the times up to 2^i µs. */
function percentile(counts, share) {
  let left = share * sum(counts);
  for (const [bucket, inBucket] of counts.entries()) {
    if (inBucket > 0 && left <= inBucket) return 2 ** (bucket - 1) * (1 + left / inBucket);
    left -= inBucket;
  }
  return NaN;
}

/** Notes what has happened since the last answer, on the nodes that gave both. */
function record(nodes) {
  const time = performance.now();
  const answering = nodes.filter((node) => node.latencies.get);
  const pairs = answering.flatMap((node) => before.nodes
    .filter((old) => old.address === node.address && old.started === node.started)
    .map((old) => [old, node]));
  if (pairs.length > 0) {
    const growth = (read) => sum(pairs.map(([old, node]) => read(node) - read(old)));
    const point = { time, rate: {}, latency: {}, cache: {} };
    for (const operation of OPERATIONS) {
      const counts = pairs[0][1].latencies[operation].map((_, i) => growth((node) => node.latencies[operation][i]));
      point.rate[operation] = 1000 * sum(counts) / (time - before.time);
      point.latency[operation] = percentile(counts, 0.99);
    }
    const hits = growth((node) => node.figures.cache_hits);
    point.cache.blocks = hits / (hits + growth((node) => node.figures.cache_misses));
    history = [...history.filter((old) => time - old.time < KEPT_MILLIS), point];
  }
  before = { time, nodes: answering };
}

function nodeRow(node) {
  const use = (name) => {
    const [used, max] = [node.figures[`${name}_used_bytes`], node.figures[`${name}_max_bytes`]];
    return max === undefined ? '' : progress(used / max, `${size(used)} of ${size(max)}`);
  };
  return [
    node.address,
    node.master ? 'master' : 'member',
    node.problems.length === 0 ? styled('good', 'healthy') : styled('bad', 'needs attention'),
    age(Date.now() - node.started),
    node.regions, use('heap'), use('memtable'), use('cache'),
  ];
}

/** Takes the parts that the nodes have of one peer and table. */
function feedRow(parts) {
  const lag = Math.max(...parts.map((part) => part.lag));
  const copying = sum(parts.map((part) => part.copying));
  const problem = parts.find((part) => part.problem)?.problem;
  const state = copying > 0 ? `copying ${copying} regions` : lag > 0 ? 'behind' : 'up to date';
  return [
    parts[0].peer, parts[0].table, lag > 0 ? (lag < 1000 ? `${lag} ms` : age(lag)) : '',
    count(sum(parts.map((part) => part.rows))), problem ? styled('bad', problem) : state,
  ];
}

function drawPeers(feeds) {
  const byKey = new Map();
  for (const feed of feeds) {
    const key = `${feed.peer} ${feed.table}`;
    byKey.set(key, [...(byKey.get(key) ?? []), feed]);
  }
  document.getElementById('peers-section').hidden = byKey.size === 0;
  show('peers', async () => table(['Peer', 'Table', 'Lag', 'Rows sent', 'State'],
    [...byKey.keys()].sort().map((key) => feedRow(byKey.get(key)))));
}

function draw(nodes) {
  const lines = (name, names, format) => show(`${name}-chart`, async () =>
    chart(history.map((point) => ({ time: point.time, values: point[name] })), names, format));
  lines('rate', OPERATIONS, count);
  lines('latency', OPERATIONS, micros);
  lines('cache', ['blocks'], percent);

  const all = (list) => nodes.flatMap((node) => node[list].map((item) => ({ item, node: node.address })));
  show('problems', async () => all('problems').map(({ item, node }) => html('li', {}, `${node}: ${item}`)));
  show('nodes', async () =>
    table(['Node', 'Role', 'Health', 'Up', 'Regions', 'Heap', 'Memtables', 'Cache'], nodes.map(nodeRow)));
  drawPeers(nodes.flatMap((node) => node.feeds));
  show('tasks', async () => table(['Work', 'Of', 'Node', 'Progress'],
    all('tasks').map(({ item, node }) =>
      [item.kind.replace('_', ' '), item.subject, node, progress(item.progress, percent(item.progress))]),
    'No flush, compaction, recovery, index build or scrub is running.'));
  show('slow', async () => table(['Ago', 'Took', 'Request', 'Table', 'Row', 'Node'],
    all('slow').sort((a, b) => a.item.age - b.item.age).slice(0, SHOWN_SLOW).map(({ item, node }) => [
      age(item.age), micros(1000 * item.took), item.actions > 1 ? `${item.actions} writes` : item.operation,
      item.table, styled('data', item.row), node,
    ]),
    'No request has been slow.'));
}

/** Runs in every view, so that the charts have no gaps. */
export const refreshStatus = () => show('health', async () => {
  const nodes = await ask('status');
  record(nodes);
  draw(nodes);
  const problems = sum(nodes.map((node) => node.problems.length));
  return problems === 0 ? styled('good', '● Healthy') : styled('bad', `● ${problems} to look into`);
});
