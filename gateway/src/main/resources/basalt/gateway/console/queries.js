// The SQL statements that are running on any node, each of which can be cancelled.
import { session } from './account.js';
import { answerOf, refresh } from './answers.js';
import { html } from './dom.js';
import { duration, exact } from './format.js';
import { column, figure, listing } from './listing.js';
import { redraw } from './screen.js';
import { ask } from './server.js';
import { isLong, openText } from './value.js';
import { answered, badge, button, data, heading, note, panel, styled } from './widgets.js';

const NEWS_MILLIS = 10_000;

/** What came of the last cancellation. */
let news;

async function cancel(query) {
  const text = await ask(`queries/${query.id}`, { method: 'DELETE' })
    .then(() => 'The query has been told to stop.', (failure) => failure.message);
  news = { text, time: Date.now() };
  refresh('queries');
  redraw();
}

const COLUMNS = [
  column('Statement', ({ sql }) => [html('div', { class: 'clamped' }, data(sql)),
    isLong(sql) && button('Open', () => openText('Statement', sql), { class: 'small' })], { style: 'key statement' }),
  figure('Running for', (query) => query.age, duration),
  figure('Rows returned', (query) => query.rows, exact),
  column('User', (query) => query.user || styled('faint', 'anonymous'), { style: 'name', order: (query) => query.user }),
  column('Client', (query) => query.client.split(' ')[0]),
  column('Node', (query) => query.node, { order: (query) => query.node }),
  column('', (query) => (query.cancelled
    ? badge('warn', 'stopping') : button('Cancel', () => cancel(query), { class: 'small danger' })), { style: 'action' }),
];

export const drawQueries = () => [
  heading('Running queries'),
  panel('query-list', '',
    html('p', { class: 'news', role: 'status' }, news && Date.now() - news.time < NEWS_MILLIS && news.text),
    answered(answerOf('queries'), (queries) =>
      listing(COLUMNS, queries, { name: 'queries', sort: 'Running for', key: (query) => query.id, empty: 'No query is running.' }))),
  note('These come by JDBC, a thin driver or the console. A query is listed until its result has been read or closed.',
    session().data?.user && " Only an admin sees other users' queries."),
];
