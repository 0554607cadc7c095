// Lines over time. Only the lines are stretched, so that the labels keep their size on any screen.
import { html, svg } from './dom.js';
import { age, clockTime } from './format.js';
import { redraw } from './screen.js';
import { styled } from './widgets.js';

const MIN_MILLIS = 30_000;

/** Points that are further apart are not joined, since nothing is known of the time between. */
const GAP_MILLIS = 8000;

/** The time of the point under the pointer, which all charts share. */
let pointedAt;

/** Returns the next round number up. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 4, 6, 8, 10].find((digit) => digit * power >= value);
}

function pointAt(time) {
  if (time !== pointedAt) redraw();
  pointedAt = time;
}

/** Each point has a `time` and `values` by name, where anything but a number is no value. */
export function chart(points, names, format) {
  const now = points.at(-1)?.time ?? 0;
  const span = Math.max(MIN_MILLIS, now - (points[0]?.time ?? 0));
  const top = ceiling(Math.max(1, ...points.flatMap((point) => names.map((name) => point.values[name] || 0))));
  const x = (time) => (100 - 100 * (now - time) / span).toFixed(2);
  const has = (point, name) => Number.isFinite(point?.values[name]);
  const line = (name) => points.map((point, i) => {
    if (!has(point, name)) return '';
    const place = `${x(point.time)} ${(100 - 100 * point.values[name] / top).toFixed(2)}`;
    return has(points[i - 1], name) && point.time - points[i - 1].time < GAP_MILLIS ? `L${place}` : `M${place}h0`;
  }).join('');
  const pointed = points.find((point) => point.time === pointedAt);
  const shown = pointed ?? points.at(-1);
  const follow = ({ currentTarget, clientX }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const time = now - span * (1 - (clientX - left) / width);
    pointAt(points.find((point) => point.time >= time)?.time);
  };
  return [
    html('div', { class: 'chart', 'aria-hidden': 'true' },
      html('div', { class: 'scale' }, [top, top / 2, 0].map((value) => styled('', format(value)))),
      svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', onpointermove: follow, onpointerleave: () => pointAt(undefined) },
        svg('path', { class: 'grid', d: `M0 0H100M0 50H100M0 100H100${pointed ? `M${x(pointed.time)} 0V100` : ''}` }),
        names.map((name, i) => svg('path', { class: `series-${i}`, d: line(name) })).reverse()),
      html('div', { class: 'times' },
        styled('', `${age(span)} earlier`), styled('', shown && clockTime(shown.time)))),
    html('div', { class: 'legend' },
      names.map((name, i) => styled(`series-${i}`, `${name} ${has(shown, name) ? format(shown.values[name]) : '–'}`))),
  ];
}
