// The heat map: a table's traffic by key and time, and its hottest keys.
import { choose, href, queryOf } from './address.js';
import { answerOf } from './answers.js';
import { html, svg } from './dom.js';
import { age, ago, count, percent, size, sum } from './format.js';
import { column, figure, listing } from './listing.js';
import { redraw } from './screen.js';
import { answered, data, field, form, link, note, panel, progress, select, styled } from './widgets.js';

const MEASURES = ['requests', 'reads', 'writes', 'bytes'].map((name) => [name, name]);
const PERIODS = [['60', '1 minute'], ['300', '5 minutes'], ['900', '15 minutes'], ['3600', '1 hour']];
const COLOURS = [[13, 17, 28], [52, 35, 108], [158, 47, 110], [240, 110, 50], [255, 240, 170]];
const SHADES = 40;
const LABELS = 16;

/** The band and the column under the pointer. */
let pointed;

function colour(shade) {
  const place = shade / SHADES * (COLOURS.length - 1);
  const below = Math.min(COLOURS.length - 2, Math.floor(place));
  return `rgb(${COLOURS[below].map((low, i) => Math.round(low + (COLOURS[below + 1][i] - low) * (place - below)))})`;
}

const keysOf = (band) => (band.first === band.last ? data(band.first) : [data(band.first), ' … ', data(band.last)]);
const startsRegion = (bands, i) => i > 0 && bands[i].region !== bands[i - 1].region;

/** Beside each slice of the map is the key that was hottest there. A slice with no traffic has none. */
function keyLabels(bands, totals) {
  const slices = Math.min(LABELS, bands.length);
  const hottest = Array(slices).fill(-1);
  totals.forEach((total, i) => {
    const slice = Math.floor((i + 0.5) * slices / bands.length);
    if (total > (totals[hottest[slice]] ?? 0)) hottest[slice] = i;
  });
  return html('div', { class: 'keys' }, hottest.map((i) =>
    html('div', { title: bands[i]?.hottest }, html('span', {}, i >= 0 && data(bands[i].hottest)))));
}

function pointAt(cell) {
  if (String(cell) !== String(pointed)) redraw();
  pointed = cell;
}

function cells(bands, top) {
  const columns = bands[0].sums.length;
  const byShade = Array(SHADES + 1).fill('');
  bands.forEach((band, y) => band.sums.forEach((value, x) => {
    // The root lets ordinary traffic show beside a spot that is a hundred times as hot.
    if (value > 0) byShade[Math.max(2, Math.round(SHADES * Math.sqrt(value / top)))] += `M${x} ${y}h1v1h-1z`;
  }));
  const borders = bands.map((_, i) => (startsRegion(bands, i) && bands.length <= 48 ? `M0 ${i}H${columns}` : ''));
  const follow = ({ currentTarget, clientX, clientY }) => {
    const box = currentTarget.getBoundingClientRect();
    pointAt([bands.length * (clientY - box.top) / box.height, columns * (clientX - box.left) / box.width].map(Math.floor));
  };
  return svg('svg', {
    class: 'cells',
    viewBox: `0 0 ${columns} ${bands.length}`,
    preserveAspectRatio: 'none',
    onpointermove: follow,
    onpointerleave: () => pointAt(undefined),
  },
  svg('rect', { width: columns, height: bands.length, fill: colour(0) }),
  byShade.map((d, shade) => d && svg('path', { d, fill: colour(shade) })),
  svg('path', { class: 'borders', d: borders.join('') }));
}

const scale = (top) => styled('shades', '0',
  svg('svg', { viewBox: `0 0 ${SHADES + 1} 1`, preserveAspectRatio: 'none' },
    Array.from({ length: SHADES + 1 }, (_, shade) => svg('rect', { x: shade, width: 1, height: 1, fill: colour(shade) }))),
  top);

function draw({ table, bands, keys }, by, seconds) {
  const totals = bands.map((band) => sum(band.sums));
  const total = sum(totals);
  if (total === 0) return note(`No ${by} were sampled in this time.`);
  const columns = bands[0].sums.length;
  const rate = (perSecond) => `${(by === 'bytes' ? size : count)(perSecond)}/s`;
  const cellRate = (value) => rate(value * columns / seconds);
  const top = Math.max(...bands.map((band) => Math.max(...band.sums)));
  const hottest = totals.indexOf(Math.max(...totals));
  const [band, time] = [bands[pointed?.[0]], pointed?.[1]];
  return [
    html('div', { class: 'heat', 'aria-hidden': 'true' }, keyLabels(bands, totals), cells(bands, top),
      html('div', { class: 'times' }, styled('', `${age(1000 * seconds)} ago`), scale(cellRate(top)), styled('', 'now'))),
    html('p', { id: 'hottest' }, band?.sums[time] > 0
      ? [keysOf(band), `: ${cellRate(band.sums[time])}, ${ago(1000 * seconds * (1 - (time + 1) / columns))}, on ${band.node}`]
      : [`Hottest in ${table}: `, styled('series-1', keysOf(bands[hottest])),
        `, with ${percent(totals[hottest] / total)} of the ${by}, on ${bands[hottest].node}`]),
    keys.length > 0 && html('div', { id: 'hot-keys' }, listing([
      column('Hot key', ({ key }) => link(href('rows', table, { start: key }), data(key)), { style: 'key' }),
      column('Share', (hot) => progress(hot.sum / total, percent(hot.sum / total))),
      figure('Rate', (hot) => hot.sum / seconds, rate),
      column('In the region from', (hot) => (hot.start ? data(hot.start) : styled('faint', 'the start'))),
      column('Node', (hot) => hot.node),
    ], keys)),
  ];
}

/** With no table it is of the busiest. The address holds its other choices. */
export function heatMap(table, { by = 'requests', seconds = '60' }, tablePicker) {
  return panel('heat', '',
    form({ class: 'toolbar' }, () => {}, html('h2', {}, 'Heat map'), tablePicker,
      field('By', select('by', by, MEASURES, (value) => choose({ by: value }))),
      field('Over', select('seconds', seconds, PERIODS, (value) => choose({ seconds: value })))),
    answered(answerOf(`heat${queryOf({ table, by, seconds })}`), (map) => draw(map, by, Number(seconds))));
}
