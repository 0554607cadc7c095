// Runs statements and cancels them. The latest runs are kept, so that Back shows their results again.
import { redraw } from './screen.js';
import { ask } from './server.js';

const KEPT = 10;

/** The server gives a statement 30 s. */
const PATIENCE_MILLIS = 40_000;
const SEARCH_MILLIS = 200;

const runs = new Map();

/** What NEXT VALUE has left behind. The server keeps none of it. */
let sequences = [];

const keyOf = (sql, schema) => JSON.stringify([sql, schema]);

export const lastRunOf = (sql, schema) => runs.get(keyOf(sql, schema));

async function perform(run, schema) {
  try {
    run.result = await ask('sql', {
      method: 'POST',
      body: { sql: run.sql, run: run.number, session: { schema, sequences } },
      patienceMillis: PATIENCE_MILLIS,
    });
    ({ sequences } = run.result.session);
  } catch (failure) {
    run.failure = failure;
  }
  run.tookMillis = Date.now() - run.time;
  run.isRunning = false;
  redraw();
}

/** Returns the run at once. It gets a `result` or a `failure` by its `end`. */
export function start(sql, schema) {
  const run = { sql, number: Math.floor(Math.random() * 2 ** 48), time: Date.now(), isRunning: true };
  runs.delete(keyOf(sql, schema));
  runs.set(keyOf(sql, schema), run);
  if (runs.size > KEPT) runs.delete(runs.keys().next().value);
  run.end = perform(run, schema);
  return run;
}

/** The statement may not have reached the list of queries yet, so this looks until it has or has ended. */
export async function cancel(run) {
  run.isCancelled = true;
  redraw();
  try {
    const own = (await ask('queries')).find((query) => query.client === `console ${run.number}`);
    if (own) await ask(`queries/${own.id}`, { method: 'DELETE' });
    else if (run.isRunning) setTimeout(() => cancel(run), SEARCH_MILLIS);
  } catch {
    run.isCancelled = false;
    redraw();
  }
}
