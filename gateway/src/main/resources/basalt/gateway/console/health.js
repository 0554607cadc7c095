// What every view says of the server: whether it answers, and whether it is well.
import { answerOf, status } from './answers.js';
import { html } from './dom.js';
import { clockTime, many, sum } from './format.js';
import { SILENT } from './server.js';
import { badge, link } from './widgets.js';

const LIVE_PATIENCE_MILLIS = 2000;

export function health() {
  const { data: nodes, failure } = status();
  if (failure) return badge('bad', 'No answer');
  if (!nodes) return badge('faint', 'Connecting');
  const problems = sum(nodes.map((node) => node.problems.length));
  return problems === 0 ? badge('good', 'Healthy') : link('#overview', badge('bad', many(problems, 'problem')));
}

/** The status comes from the master, and the health check from this node alone. */
function causeOf(failure) {
  if (failure.status !== 0) return failure.message;
  const live = answerOf('../health/live', { patienceMillis: LIVE_PATIENCE_MILLIS });
  return live.data && !live.failure ? 'This node is running, but the master does not answer.' : SILENT;
}

export function banner() {
  const { failure, time } = status();
  return failure && html('p', { role: 'alert' },
    html('strong', {}, causeOf(failure)),
    time && ` What you see is from ${clockTime(time)}.`,
    ' This page keeps trying.');
}
