// Keeps the answers that the page shows fresh. A view names each by its whole path as it draws, and
// one that it no longer names is dropped. So no answer can appear under another question.
import { redraw } from './screen.js';
import { ask } from './server.js';

const REFRESH_MILLIS = 2000;
const COSTLY_MILLIS = 20_000;
const STATUS = 'status';

/** The master waits 3 s for a node that is silent. */
const STATUS_PATIENCE_MILLIS = 5000;

const answers = new Map();
let named = new Set();

function cancel(answer) {
  clearTimeout(answer.timer);
  answer.control?.abort();
  answer.control = undefined;
}

async function load(answer) {
  cancel(answer);
  const control = new AbortController();
  answer.control = control;
  answer.askedAt = Date.now();
  // While the server is away, what it last said stays, and is marked as old. A refusal replaces it.
  const outcome = await ask(answer.path, { control, patienceMillis: answer.patienceMillis }).then(
    (data) => ({ data, time: Date.now(), failure: undefined }),
    (failure) => (failure.mayPass ? { failure } : { failure, data: undefined }));
  if (answer.control !== control) return;
  const hasRecovered = answer.path === STATUS && answer.failure && !outcome.failure;
  Object.assign(answer, outcome);
  schedule(answer);
  if (hasRecovered) refreshOthers();
  redraw();
}

/** It does not repeat a denial, which goes to the audit log, or a scan that has run out of time. */
function schedule(answer) {
  if (answer.failure?.status === 403) return;
  if (!answer.isLive && !(answer.failure?.mayPass && Date.now() - answer.askedAt < COSTLY_MILLIS)) return;
  answer.timer = setTimeout(
    () => (document.hidden && answer.path !== STATUS ? schedule(answer) : load(answer)), REFRESH_MILLIS);
}

function refreshOthers() {
  [...answers.values()].filter((answer) => answer.path !== STATUS).forEach(load);
}

/** Returns the `data`, its `time` and any `failure`, as far as they have come. */
export function answerOf(path, { isLive = true, patienceMillis } = {}) {
  named.add(path);
  if (!answers.has(path)) {
    answers.set(path, { path, isLive, patienceMillis });
    load(answers.get(path));
  }
  return answers.get(path);
}

/** Returns the nodes. Whether this comes decides whether the server counts as answering. */
export const status = () => answerOf(STATUS, { patienceMillis: STATUS_PATIENCE_MILLIS });

/** Asks again now, if the page is showing it. */
export function refresh(path) {
  if (answers.has(path)) load(answers.get(path));
}

/** Call it after each drawing. */
export function dropUnnamed() {
  for (const [path, answer] of answers) {
    if (!named.has(path)) {
      cancel(answer);
      answers.delete(path);
    }
  }
  named = new Set();
}

document.addEventListener('visibilitychange', () => {
  if (!document.hidden) [...answers.values()].filter((answer) => answer.isLive).forEach(load);
});
