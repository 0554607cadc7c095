// Chooses the view by the address's fragment, and keeps it fresh.
import { openRows, refreshTables } from './data.js';
import { refreshHeat } from './heat.js';
import { refreshStatus } from './overview.js';
import { byId } from './page.js';

const REFRESH_MILLIS = 2000;

const VIEWS = new Map([
  ['overview', { refresh: refreshHeat }],
  ['tables', { refresh: refreshTables }],
  ['rows', { open: openRows }],
  ['sql', {}],
]);

function current() {
  const [name, table] = location.hash.slice(1).split('/');
  const known = VIEWS.has(name) ? name : 'overview';
  return { name: known, table: new URLSearchParams(`table=${table ?? ''}`).get('table'), ...VIEWS.get(known) };
}

function open() {
  const view = current();
  for (const name of VIEWS.keys()) {
    byId(`${name}-view`).hidden = name !== view.name;
    document.querySelector(`nav a[href="#${name}"]`).setAttribute('aria-current', name === view.name);
  }
  (view.open ?? view.refresh)?.(view.table);
}

async function refresh() {
  const view = current();
  await Promise.all([refreshStatus(), document.hidden || view.refresh?.(view.table)]);
  setTimeout(refresh, REFRESH_MILLIS);
}

addEventListener('hashchange', open);
open();
refresh();
