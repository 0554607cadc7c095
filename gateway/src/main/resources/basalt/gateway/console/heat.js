import { age, ask, byId, count, html, note, offer, percent, queryOf, show, size, styled, sum, svg } from './page.js';

const WIDTH = 1300;
const LEFT = 130;
const RIGHT = WIDTH - 90;
const HEIGHT = 264;
const LABEL_HEIGHT = 14;
const LABEL_LENGTH = 18;
const COLOURS = [[13, 17, 28], [52, 35, 108], [158, 47, 110], [240, 110, 50], [255, 240, 170]];

const form = byId('heat-form');

/** The root lets ordinary traffic show beside a spot that is a hundred times as hot. */
function colour(share) {
  const place = Math.sqrt(share) * (COLOURS.length - 1);
  const below = Math.min(COLOURS.length - 2, Math.floor(place));
  const mixed = COLOURS[below].map((low, i) => Math.round(low + (COLOURS[below + 1][i] - low) * (place - below)));
  return `rgb(${mixed})`;
}

const keysOf = (band) => (band.first === band.last ? band.first : `${band.first} … ${band.last}`);

/** A line where each region starts, and a key wherever there is room for one. */
function keyAxis(bands, height) {
  let free = 0;
  return bands.flatMap((band, i) => {
    const startsRegion = band.region !== bands[i - 1]?.region;
    const key = (startsRegion && band.start) || band.first;
    const y = i * height;
    const marks = startsRegion && i > 0 && bands.length <= 48 ? [svg('line', { x1: LEFT - 4, x2: RIGHT, y1: y, y2: y })] : [];
    if (key && y >= free && y <= HEIGHT - LABEL_HEIGHT) {
      free = y + 2 * LABEL_HEIGHT;
      marks.push(svg('text', { x: LEFT - 8, y: y + 9, 'text-anchor': 'end' },
        key.length > LABEL_LENGTH ? `${key.slice(0, LABEL_LENGTH - 1)}…` : key));
    }
    return marks;
  });
}

function scale(top, rate) {
  const steps = 48;
  return [
    ...Array.from({ length: steps }, (_, i) => svg('rect', {
      x: RIGHT + 14, y: i * HEIGHT / steps, width: 10, height: HEIGHT / steps, fill: colour((1 - i / steps) ** 2),
    })),
    ...[[top, 9], [top / 4, HEIGHT / 2 + 4], [0, HEIGHT]].map(([value, y]) => svg('text', { x: RIGHT + 30, y }, rate(value))),
  ];
}

async function draw() {
  const query = queryOf(form);
  const { table, bands } = await ask(`heat?${query}`);
  const totals = bands.map((band) => sum(band.sums));
  if (sum(totals) === 0) return note(`No ${query.get('by')} were sampled in this time.`);

  const seconds = Number(query.get('seconds'));
  const columns = bands[0].sums.length;
  const rate = (value) => `${(query.get('by') === 'bytes' ? size : count)(value * columns / seconds)}/s`;
  const top = Math.max(...bands.map((band) => Math.max(...band.sums)));
  const height = HEIGHT / bands.length;
  const width = (RIGHT - LEFT) / columns;
  const cells = bands.flatMap((band, row) => band.sums.flatMap((value, column) => (value === 0 ? [] : [
    svg('rect', { x: LEFT + column * width, y: row * height, width, height, fill: colour(value / top) },
      svg('title', {}, `${keysOf(band)}\n${rate(value)} on ${band.node}`)),
  ])));
  const times = [0, 0.5].map((share) =>
    svg('text', { x: LEFT + share * (RIGHT - LEFT), y: HEIGHT + LABEL_HEIGHT }, `${age(1000 * seconds * (1 - share))} ago`));
  const hottest = totals.indexOf(Math.max(...totals));
  return [
    svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT + LABEL_HEIGHT + 4}`, role: 'img' },
      svg('rect', { x: LEFT, width: RIGHT - LEFT, height: HEIGHT, fill: colour(0) }),
      cells, keyAxis(bands, height), scale(top, rate), times,
      svg('text', { x: RIGHT, y: HEIGHT + LABEL_HEIGHT, 'text-anchor': 'end' }, 'now')),
    html('p', {}, `Hottest in ${table}: `, styled('data series-1', keysOf(bands[hottest])),
      `, with ${percent(totals[hottest] / sum(totals))} of the ${query.get('by')}, on ${bands[hottest].node}`),
  ];
}

export const refreshHeat = () => show('heat', async () => {
  offer(form.elements.table, await ask('tables'));
  return draw();
});

form.addEventListener('change', refreshHeat);
