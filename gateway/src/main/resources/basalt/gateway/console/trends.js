// Turns the nodes' counters into rates over time, for the charts. It runs in every view, so that they have no gaps.
import { status } from './answers.js';
import { sum } from './format.js';
import { readList, writeList } from './stored.js';

export const OPERATIONS = ['get', 'write', 'scan', 'endpoint'];
const KEPT_MILLIS = 600_000;

let before = { time: 0, nodes: [] };
let points = recent(readList('sessionStorage', 'trends'), Date.now());

/** Returns the points that a chart still shows. */
export function recent(all, now) {
  return all.filter((point) => now - point.time < KEPT_MILLIS);
}

/** Bucket i holds the times up to 2^i µs. */
function percentile(counts, share) {
  let left = share * sum(counts);
  for (const [bucket, inBucket] of counts.entries()) {
    if (inBucket > 0 && left <= inBucket) return 2 ** (bucket - 1) * (1 + left / inBucket);
    left -= inBucket;
  }
  return NaN;
}

/** Takes each node's earlier and later status. */
function pointOf(pairs, time) {
  const growth = (read) => sum(pairs.map(([old, node]) => read(node) - read(old)));
  const rateOf = (amount) => 1000 * amount / (time - before.time);
  const point = { time, rate: {}, latency: {} };
  for (const operation of OPERATIONS) {
    const counts = pairs[0][1].latencies[operation].map((_, i) => growth((node) => node.latencies[operation][i]));
    point.rate[operation] = rateOf(sum(counts));
    point.latency[operation] = percentile(counts, 0.99);
  }
  const [hits, misses, commits, conflicts] = ['cache_hits', 'cache_misses', 'commits', 'conflicts']
    .map((figure) => growth((node) => node.figures[figure]));
  return {
    ...point,
    cache: { blocks: hits / (hits + misses) },
    transactions: { committed: rateOf(commits), refused: rateOf(conflicts) },
    conflicts: { refused: conflicts / (commits + conflicts) },
  };
}

/** Notes what has happened since the last status, on the nodes that gave both. */
export function recordTrends() {
  const { data, time } = status();
  if (!data || time === before.time) return;
  const nodes = data.filter((node) => node.latencies.get);
  const pairs = nodes.flatMap((node) => before.nodes
    .filter((old) => old.address === node.address && old.started === node.started)
    .map((old) => [old, node]));
  if (pairs.length > 0) points = [...recent(points, time), pointOf(pairs, time)];
  before = { time, nodes };
}

/** Returns one group of lines, as a chart takes it. */
export const trend = (group) => points.map((point) => ({ time: point.time, values: point[group] }));

addEventListener('pagehide', () => writeList('sessionStorage', 'trends', points));
