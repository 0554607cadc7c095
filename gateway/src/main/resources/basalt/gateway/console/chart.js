import { age, html, styled, svg } from './page.js';

const WIDTH = 400;
const HEIGHT = 124;
const LEFT = 52;
const TOP = 8;
const BOTTOM = HEIGHT - 18;
const MIN_MILLIS = 30_000;

/** Returns the next round number up. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 4, 6, 8, 10].find((digit) => digit * power >= value);
}

/**
 * Draws lines over time. Each point has a `time` and `values` by name, where NaN is no value.
 */
export function chart(points, names, format) {
  const now = points.at(-1)?.time ?? 0;
  const span = Math.max(MIN_MILLIS, now - (points[0]?.time ?? 0));
  const top = ceiling(Math.max(1, ...points.flatMap((point) => names.map((name) => point.values[name] || 0))));
  const x = (time) => WIDTH - (WIDTH - LEFT) * (now - time) / span;
  const y = (value) => BOTTOM - (BOTTOM - TOP) * value / top;

  const grid = [0, top / 2, top].flatMap((value) => [
    svg('line', { x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
    svg('text', { x: LEFT - 6, y: y(value) + 4, 'text-anchor': 'end' }, format(value)),
  ]);
  const lines = names.map((name, i) => svg('polyline', {
    class: `series-${i}`,
    points: points.filter((point) => !Number.isNaN(point.values[name]))
      .map((point) => `${x(point.time)},${y(point.values[name])}`).join(' '),
  }));
  const legend = names.map((name, i) => {
    const latest = points.at(-1)?.values[name] ?? NaN;
    return styled(`series-${i}`, `${name} ${Number.isNaN(latest) ? '–' : format(latest)}`);
  });
  return [
    svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img' }, grid, lines,
      svg('text', { x: LEFT, y: HEIGHT - 3 }, `${age(span)} ago`),
      svg('text', { x: WIDTH, y: HEIGHT - 3, 'text-anchor': 'end' }, 'now')),
    html('div', { class: 'legend' }, legend),
  ];
}
