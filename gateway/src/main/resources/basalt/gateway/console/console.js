// Draws the view that the address names, whenever that or an answer has changed.
import { account } from './account.js';
import { address, href, onArrival } from './address.js';
import { dropUnnamed } from './answers.js';
import { drawBackups } from './backups.js';
import { drawConnect } from './connect.js';
import { byId, html, show } from './dom.js';
import { banner, health } from './health.js';
import { drawOverview } from './overview.js';
import { drawPeers } from './peers.js';
import { drawQueries } from './queries.js';
import { drawRows } from './rows.js';
import { drawWith } from './screen.js';
import { drawSql } from './sql.js';
import { drawStreams } from './streams.js';
import { drawTable } from './table.js';
import { drawTables } from './tables.js';
import { drawTransactions } from './transactions.js';
import { recordTrends } from './trends.js';
import { heading, link, note } from './widgets.js';

const VIEWS = new Map([
  ['overview', ['Overview', drawOverview]],
  ['tables', ['Tables', (at) => (at.table ? drawTable(at) : drawTables(at))]],
  ['rows', ['Rows', drawRows]],
  ['sql', ['SQL', drawSql]],
  ['queries', ['Queries', drawQueries]],
  ['transactions', ['Transactions', drawTransactions]],
  ['streams', ['Streams', drawStreams]],
  ['peers', ['Peers', drawPeers]],
  ['backups', ['Backups', drawBackups]],
  ['connect', ['Connect', drawConnect]],
]);

const MISSING = ['Not found', () => [heading('There is no such view'), note(link('#overview', 'Go to the overview.'))]];

function draw() {
  const at = address();
  const [title, drawView] = VIEWS.get(at.view) ?? MISSING;
  document.title = [at.table, title, 'Basalt'].filter(Boolean).join(' · ');
  recordTrends();
  show(byId('views'), [...VIEWS].map(([name, [text]]) =>
    html('a', { href: href(name), 'aria-current': name === at.view && 'page' }, text)));
  show(byId('health'), health());
  show(byId('account'), account());
  show(byId('banner'), banner());
  show(byId('view'), html('div', { 'data-key': at.view }, drawView(at)));
  dropUnnamed();
}

const focusHeading = () => document.querySelector('h1').focus({ preventScroll: true });

onArrival((before) => {
  byId('value').close();
  draw();
  // What was typed belongs to the address that has been left.
  document.querySelectorAll('main form').forEach((form) => form.reset());
  if (before.view !== address().view || before.table !== address().table) {
    scrollTo(0, 0);
    focusHeading();
  }
});

byId('skip').onclick = focusHeading;
drawWith(draw);
draw();
