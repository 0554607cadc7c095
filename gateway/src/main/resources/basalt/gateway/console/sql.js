// The SQL editor, and the result of its statement.
import { session } from './account.js';
import { address, amend, choose, onArrival } from './address.js';
import { refresh } from './answers.js';
import { FIRST_STATEMENTS } from './connect.js';
import { html } from './dom.js';
import { clockTime, duration, many } from './format.js';
import { pageOf } from './listing.js';
import { redraw } from './screen.js';
import { addToHistory } from './sql-history.js';
import { cancel, lastRunOf, start } from './sql-runs.js';
import { sidebar, SQL_TABLES, statementLink } from './sql-sidebar.js';
import { isLong, openText } from './value.js';
import { alert, button, data, form, heading, note, panel, styled } from './widgets.js';

const PREVIEW_CHARACTERS = 300;

/** The run whose result is shown. It stays while its statement is being edited. */
let shown;

/** Whether the address has a statement that is still being typed, and so is no step for Back. */
let isEditing = false;

onArrival(() => {
  const { q, schema = '' } = address().choices;
  shown = lastRunOf(q, schema);
  isEditing = false;
});

function edit({ currentTarget }) {
  (isEditing ? amend : choose)({ q: currentTarget.value });
  isEditing = true;
}

async function runStatement({ sql }, schema) {
  if (shown?.isRunning) return;
  const run = start(sql, schema);
  shown = run;
  isEditing = false;
  amend({ q: sql });
  if (session().data) addToHistory(session().data.user, sql);
  await run.end;
  if (run.result?.aboutRows === false) {
    refresh(SQL_TABLES);
    if (shown === run) amend({ schema: run.result.session.schema });
  }
}

function cell(value, title) {
  if (value === null) return styled('faint', 'NULL');
  if (!isLong(value)) return data(value);
  return html('div', { class: 'long' }, html('div', { class: 'clamped' }, data(value.slice(0, PREVIEW_CHARACTERS))),
    button('Open', () => openText(title, value), { class: 'small' }));
}

function rowsOf(run) {
  const { columns, rows } = run.result;
  const [page, pager] = pageOf(rows, run.page, (other) => {
    run.page = other;
    redraw();
  });
  return [pager, html('div', { class: 'grid', tabindex: 0, role: 'region', 'aria-label': 'Result' }, html('table', {},
    html('thead', {}, html('tr', {}, columns.map((name) => html('th', { scope: 'col' }, name)))),
    html('tbody', {}, page.map((row) => html('tr', {}, row.map((value, i) => html('td', {}, cell(value, columns[i]))))))))];
}

function summaryOf(run) {
  if (run.isRunning) return run.isCancelled ? 'Cancelling…' : 'Running…';
  const { columns, rows, cut, changed, aboutRows } = run.result ?? {};
  let what = run.failure ? 'Failed' : 'Done';
  if (columns) what = `${cut ? 'The first ' : ''}${many(rows.length, 'row')}`;
  else if (aboutRows) what = `${many(changed, 'row')} changed`;
  return `${what} in ${duration(run.tookMillis)}, at ${clockTime(run.time)}.`;
}

function resultOf(run, typed) {
  const next = run.result && FIRST_STATEMENTS.includes(run.sql) && FIRST_STATEMENTS[FIRST_STATEMENTS.indexOf(run.sql) + 1];
  return [
    run.sql !== typed && html('div', { id: 'ran', class: 'clamped faint' }, 'This is of an earlier statement: ', data(run.sql)),
    run.failure && alert([run.failure.message, run.failure.status === 0 && ' The statement may or may not have taken effect.']),
    run.result?.columns && rowsOf(run),
    next && html('p', {}, 'Next: ', statementLink(next, data(next))),
  ];
}

function editor(sql, schema) {
  const onkeydown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.form.requestSubmit();
  };
  const run = shown;
  return form({ id: 'sql-form' }, (fields) => runStatement(fields, schema),
    html('textarea', {
      id: 'statement', name: 'sql', rows: 6, required: true, spellcheck: 'false', autocapitalize: 'none',
      'aria-label': 'Statement', placeholder: 'One statement. Its changes are committed at once.', oninput: edit, onkeydown,
    }, sql),
    html('div', { class: 'actions' },
      html('button', { id: 'run', class: 'primary', 'aria-disabled': String(Boolean(run?.isRunning)) }, 'Run'),
      button('Cancel', () => cancel(run), { id: 'cancel', isOff: !run?.isRunning || Boolean(run.isCancelled) }),
      styled('faint', 'in schema ', html('span', { id: 'sql-schema' }, data(schema || 'DEFAULT')),
        styled('keyboard', ' · Ctrl+Enter runs it'))));
}

export function drawSql({ choices: { q = '', schema = '' } }) {
  return [
    heading('SQL'),
    html('div', { class: 'beside' },
      html('div', {},
        panel('sql-editor', '', editor(q, schema)),
        panel('sql-result', '',
          html('p', { class: 'faint', role: 'status' }, shown ? summaryOf(shown) : 'Nothing has been run.'),
          shown ? resultOf(shown, q) : !q && note('To begin: ', statementLink(FIRST_STATEMENTS[0], data(FIRST_STATEMENTS[0]))))),
      sidebar(schema)),
  ];
}
