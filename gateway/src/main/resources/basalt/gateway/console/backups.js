// Snapshots, and the backups and restores that the master has served.
import { answerOf } from './answers.js';
import { age, ago, dateTime, size } from './format.js';
import { column, figure, listing } from './listing.js';
import { answered, badge, code, command, heading, link, note, panel, tableLink } from './widgets.js';

/** A command that is at work calls far more often. */
const STOPPED_MILLIS = 15_000;

const isActive = (backup) => backup.idle < STOPPED_MILLIS;

/** Files that a folder has already are not sent, so the master cannot tell that such a backup is whole. */
function stateOf(copy) {
  if (copy.kind === 'restored') return badge('good', 'restored');
  if (copy.kind === 'restoring') return isActive(copy) ? badge('warn', 'restoring') : badge('bad', 'restore has stalled');
  if (copy.copied >= copy.total) return badge('good', 'all files sent');
  return isActive(copy) && copy.copied > 0 ? badge('warn', 'sending') : badge('faint', 'asked for no more');
}

const USER = column('User', (backup) => backup.user, { style: 'name' });
const LAST_CALL = column('Last call', (backup) => ago(backup.idle), { order: (backup) => backup.idle });

const continuous = ({ backups }) => [
  listing([
    USER,
    column('State', (backup) => (isActive(backup) ? badge('good', 'running') : badge('warn', 'not running'))),
    column('First seen', (backup) => ago(backup.age)),
    LAST_CALL,
    column('', () => link('#streams', 'Its tables and lag'), { style: 'action' }),
  ], backups.filter((backup) => backup.kind === 'continuous'), { empty: 'None has been seen. This one can restore any moment:' }),
  backups.every((backup) => backup.kind !== 'continuous') && command('basalt backup --all DIR --continuous'),
];

const copies = ({ backups }) => listing([
  column('Snapshot', (copy) => copy.snapshot, { style: 'key' }),
  column('Table', (copy) => tableLink(copy.table), { style: 'name', order: (copy) => copy.table }),
  column('Command', (copy) => (copy.kind === 'copy' ? 'backup' : 'restore')),
  column('State', stateOf),
  figure('Copied', (copy) => copy.copied, size),
  figure('Size', (copy) => copy.total, size),
  USER,
  LAST_CALL,
], backups.filter((backup) => backup.kind !== 'continuous'), { name: 'copies', sort: 'Last call', empty: 'None has been seen.' });

const snapshotList = ({ snapshots }) => listing([
  column('Snapshot', (snapshot) => snapshot.name, { style: 'key', order: (snapshot) => snapshot.name }),
  column('Table', (snapshot) => tableLink(snapshot.table), { style: 'name', order: (snapshot) => snapshot.table }),
  column('Taken', (snapshot) => dateTime(snapshot.created), { isDescending: true, order: (snapshot) => -snapshot.created }),
  column('Kept', (snapshot) => (snapshot.ttl > 0 ? `for ${age(1000 * snapshot.ttl)}` : 'until deleted')),
  column('Owner', (snapshot) => snapshot.owner, { style: 'name' }),
], snapshots, { name: 'snapshots', sort: 'Taken', empty: ['There are none. In the shell: ', code("snapshot 'TABLE', 'NAME'")] });

export function drawBackups() {
  const answer = answerOf('backups');
  return [
    heading('Backups'),
    answer.data?.admin === false ? note('Only an admin sees backups and restores.') : [
      panel('continuous', 'Continuous backups', answered(answer, continuous)),
      panel('copies', 'Recent backups and restores', answered(answer, copies),
        note('This is what the master has served since it started. A backup asks only for the files that its folder lacks.',
          ' Only the folder can say that it is whole: ', code('basalt verify DIR'), '.')),
    ],
    panel('snapshots', 'Snapshots', answered(answer, snapshotList)),
  ];
}
