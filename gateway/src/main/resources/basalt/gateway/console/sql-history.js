// The statements that a user has run from this browser, newest first. Signing out forgets them.
import { readList, writeList } from './stored.js';

const KEPT = 50;

const nameOf = (user) => `history.${user ?? ''}`;

export const historyOf = (user) => readList('localStorage', nameOf(user));

export function addToHistory(user, sql) {
  writeList('localStorage', nameOf(user), [sql, ...historyOf(user).filter((old) => old !== sql)].slice(0, KEPT));
}

export function forgetHistory(user) {
  writeList('localStorage', nameOf(user), []);
}
