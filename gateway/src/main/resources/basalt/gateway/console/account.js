// Who is signed in, and signing out.
import { answerOf } from './answers.js';
import { redraw } from './screen.js';
import { ask } from './server.js';
import { forgetHistory } from './sql-history.js';
import { button, styled } from './widgets.js';

let firstUser;
let hasFailed = false;

/** Returns the `user`, who is null if nobody logs in, and the node's addresses. */
export const session = () => answerOf('session');

async function signOut() {
  forgetHistory(firstUser);
  try {
    await ask('session', { method: 'DELETE' });
    history.replaceState(null, '', location.pathname);
    location.reload();
  } catch {
    hasFailed = true;
    redraw();
  }
}

export function account() {
  const user = session().data?.user;
  if (!user) return [];
  // Somebody else has signed in from another tab, and must not see what this one holds.
  if (user !== (firstUser ??= user)) location.reload();
  return [styled('user', user), button(hasFailed ? 'Not signed out. Try again' : 'Sign out', signOut, { id: 'sign-out', class: 'small' })];
}
