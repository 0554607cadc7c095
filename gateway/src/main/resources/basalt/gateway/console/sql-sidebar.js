// What is beside the SQL editor: the tables with their columns, and the history.
import { session } from './account.js';
import { hrefWith } from './address.js';
import { answerOf } from './answers.js';
import { byId, html } from './dom.js';
import { exact } from './format.js';
import { redraw } from './screen.js';
import { forgetHistory, historyOf } from './sql-history.js';
import { answered, button, data, input, note, panel, styled } from './widgets.js';

export const SQL_TABLES = 'sql/tables';
const SHOWN_TABLES = 100;

let find = '';

/** Puts a statement into the editor. No link runs one, since anybody can send a link. */
export const statementLink = (sql, ...content) =>
  html('a', { href: hrefWith({ q: sql }), onclick: () => setTimeout(() => byId('statement')?.focus()) }, content);

const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
const nameOf = (table) => (table.schema ? `${table.schema}.${table.name}` : table.name);

function entry(table, schema) {
  const prefix = table.schema === schema ? '' : `${quoted(table.schema || 'DEFAULT')}.`;
  return html('details', { 'data-key': nameOf(table) },
    html('summary', {}, data(nameOf(table))),
    html('ul', {}, table.columns.map((column) =>
      html('li', {}, data(column.name), ' ', styled('faint', column.type, column.key && ', key')))),
    html('p', {}, statementLink(`SELECT * FROM ${prefix}${quoted(table.name)} LIMIT 100`, 'Query it')));
}

function tableList(tables, schema) {
  if (tables.length === 0) return note('There are none. A table that was made without SQL needs CREATE VIEW.');
  const found = tables.filter((table) => nameOf(table).toLowerCase().includes(find.trim().toLowerCase()));
  const oninput = (event) => {
    find = event.currentTarget.value;
    redraw();
  };
  return [
    input('find', find, { type: 'search', placeholder: 'Find', 'aria-label': 'Find a table', oninput }),
    html('div', { class: 'scrolled' }, found.slice(0, SHOWN_TABLES).map((table) => entry(table, schema))),
    found.length === 0 && note('None has that in its name.'),
    found.length > SHOWN_TABLES && note(`Type to find the other ${exact(found.length - SHOWN_TABLES)}.`),
  ];
}

function historyList({ user }) {
  const statements = historyOf(user);
  if (statements.length === 0) return note('What you run is listed here.');
  const clear = () => {
    forgetHistory(user);
    redraw();
  };
  return [
    html('ol', { class: 'scrolled' }, statements.map((sql) =>
      html('li', {}, statementLink(sql, html('div', { class: 'clamped' }, data(sql)))))),
    button('Clear', clear, { class: 'small' }),
  ];
}

export const sidebar = (schema) => html('aside', {},
  panel('sql-tables', 'Tables', answered(answerOf(SQL_TABLES, { isLive: false }), (tables) => tableList(tables, schema))),
  panel('sql-history', 'History', session().data && historyList(session().data)));
