// The other sites that this one sends its changes to, and how far behind each is.
import { answerOf, status } from './answers.js';
import { chart } from './chart.js';
import { html } from './dom.js';
import { age, dateTime, duration, exact, many, size, sum } from './format.js';
import { column, figure, listing } from './listing.js';
import { recent } from './trends.js';
import { answered, badge, command, data, heading, note, panel, styled, tableLink } from './widgets.js';

const BEHIND_MILLIS = 2000;

/** The largest lag of each peer, at each answer that this view has had. */
let lags = [];

const lagOf = (feeds) => Math.max(0, ...feeds.map((feed) => feed.lag));

function stateOf(feeds, isEnabled) {
  const copying = sum(feeds.map((feed) => feed.copying));
  if (isEnabled === false) return badge('faint', 'disabled');
  if (feeds.some((feed) => feed.problem)) return badge('bad', 'failing');
  if (copying > 0) return badge('warn', `copying ${many(copying, 'region')}`);
  return lagOf(feeds) > BEHIND_MILLIS ? badge('warn', 'behind') : badge('good', 'up to date');
}

/** Who may read everything but is no admin gets the feeds, and not the peers themselves. */
function peersOf({ peers, feeds }) {
  const ids = new Set([...peers.map((peer) => peer.id), ...feeds.map((feed) => feed.peer)]);
  return [...ids].sort().map((id) =>
    ({ id, ...peers.find((peer) => peer.id === id), feeds: feeds.filter((feed) => feed.peer === id) }));
}

const detail = (peer) => [
  html('p', { class: 'actions' }, peer.feeds.length > 0 || peer.enabled === false ? stateOf(peer.feeds, peer.enabled) : '',
    peer.address && [data(peer.address), styled('faint', `Changes wait for it for ${age(peer.retention)}.`)]),
  [...new Set(peer.feeds.map((feed) => feed.problem))].filter(Boolean).slice(0, 3)
    .map((problem) => html('p', { class: 'alert' }, problem)),
  chart(lags.map(({ time, byPeer }) => ({ time, values: { lag: byPeer.get(peer.id) } })), ['lag'], duration),
  listing([
    column('Table', (feed) => tableLink(feed.table), { style: 'key', order: (feed) => feed.table }),
    column('State', (feed) => stateOf([feed], peer.enabled)),
    figure('Lag', (feed) => feed.lag, duration),
    figure('Rows sent', (feed) => feed.rows, exact),
    figure('Size sent', (feed) => feed.bytes, size),
  ], peer.feeds, { name: `peer-${peer.id}`, sort: 'Lag', empty: 'It gets no table. Give a family REPLICATION_SCOPE => 1.' }),
];

const none = ({ admin }) => (admin
  ? [note('This site has no peer. In the shell, add one:'), command("add_peer 'west', CLUSTER_KEY => 'hbase+rpc://HOST:16020'")]
  : note('There is none that you may see. Only an admin can list them.'));

const received = (nodes) => listing([
  column('Node', (node) => node.address, { style: 'key' }),
  figure('Rows received', (node) => node.figures.received_rows, exact),
  column('Latest', (node) => dateTime(node.figures.last_received_millis)),
  figure('Its age on arrival', (node) => node.figures.last_received_age_millis, duration),
], nodes.filter((node) => node.figures.received_rows > 0), { empty: 'Nothing has come since the nodes started.' });

export function drawPeers() {
  const answer = answerOf('peers');
  const peers = answer.data ? peersOf(answer.data) : [];
  if (answer.data && answer.time !== lags.at(-1)?.time) {
    lags = [...recent(lags, answer.time), { time: answer.time, byPeer: new Map(peers.map((peer) => [peer.id, lagOf(peer.feeds)])) }];
  }
  return [
    heading('Peers'),
    html('div', { id: 'peers' }, peers.length === 0
      ? panel('no-peers', '', answered(answer, none))
      : peers.map((peer) => panel(`peer:${peer.id}`, `To ${peer.id}`, answered(answer, () => detail(peer))))),
    panel('received', 'From other sites', answered(status(), received)),
  ];
}
