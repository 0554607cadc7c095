// The tables that keep their changes, and how far behind their readers are.
import { answerOf } from './answers.js';
import { age, ago, duration, exact } from './format.js';
import { column, figure, listing } from './listing.js';
import { answered, badge, command, heading, note, panel, styled, tableLink } from './widgets.js';

/** A reader that is running asks about once a second. */
const STOPPED_MILLIS = 15_000;
const BEHIND_MILLIS = 2000;

/** The lag of one that has stopped goes on growing. */
const lagOf = (reader) => reader && reader.lag + (reader.idle > STOPPED_MILLIS ? reader.idle : 0);

function stateOf({ reader, retention }) {
  if (!reader) return '';
  if (lagOf(reader) > retention) return badge('bad', 'past the retention');
  if (reader.idle > STOPPED_MILLIS) return badge('faint', 'not reading');
  return reader.lag > BEHIND_MILLIS ? badge('warn', 'behind') : badge('good', 'up to date');
}

const COLUMNS = [
  column('Table', (line) => tableLink(line.table), { style: 'key', order: (line) => line.table }),
  figure('Keeps changes for', (line) => line.retention, age),
  column('Reader', ({ reader }) => reader?.user ?? styled('faint', 'none seen'), { style: 'name' }),
  column('State', stateOf),
  figure('Lag', (line) => lagOf(line.reader), (lag) => (lag === undefined ? '' : duration(lag))),
  figure('Changes read', (line) => line.reader?.changes, (changes) => (changes === undefined ? '' : exact(changes))),
  column('Last read', ({ reader }) => reader && ago(reader.idle)),
];

const linesOf = (stream) => (stream.readers.length === 0 ? [stream] : stream.readers.map((reader) => ({ ...stream, reader })));

export function drawStreams() {
  const answer = answerOf('streams');
  return [
    heading('Change streams'),
    panel('streams', '', answered(answer, (streams) =>
      listing(COLUMNS, streams.flatMap(linesOf), { name: 'streams', sort: 'Table', empty: 'No table keeps its changes.' }))),
    answer.data?.length === 0 && panel('stream-help', 'Start one',
      note('In the shell, have a table keep them for a day:'),
      command("alter 'TABLE', METADATA => {'CHANGE_RETENTION' => '86400'}"),
      note('Then follow them:'), command('basalt changes TABLE')),
    note("All that one user reads of a table counts as one reader. Kafka's connector and continuous backups are readers too."),
  ];
}
