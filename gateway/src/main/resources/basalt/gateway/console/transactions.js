// How many transactions commit, and which rows they conflict over.
import { answerOf, status } from './answers.js';
import { chart } from './chart.js';
import { html } from './dom.js';
import { ago, count, exact, percent } from './format.js';
import { column, figure, listing } from './listing.js';
import { trend } from './trends.js';
import { answered, heading, note, panel, tableLink } from './widgets.js';

const COLUMNS = [
  column('Cause', (conflict) => html('bdi', {}, conflict.reason), { style: 'key statement' }),
  column('Wrote to', (conflict) => tableLink(conflict.table), { style: 'name', order: (conflict) => conflict.table }),
  column('User', (conflict) => conflict.user, { style: 'name', order: (conflict) => conflict.user }),
  figure('Times', (conflict) => conflict.count, exact),
  column('Latest', (conflict) => ago(conflict.age), { order: (conflict) => conflict.age }),
];

export const drawTransactions = () => [
  heading('Transactions'),
  html('div', { class: 'cards' },
    panel('commit-chart', 'Commits a second',
      answered(status(), () => chart(trend('transactions'), ['committed', 'refused'], count))),
    panel('conflict-chart', 'Share refused for a conflict',
      answered(status(), () => chart(trend('conflicts'), ['refused'], percent)))),
  panel('conflicts', 'Conflicts', answered(answerOf('conflicts'), (conflicts) =>
    listing(COLUMNS, conflicts, { name: 'conflicts', sort: 'Times', empty: 'No commit has been refused for a conflict.' }))),
  note('A refused commit writes nothing, and its client usually runs it again. Each node keeps its latest 100 causes until it restarts.'),
];
