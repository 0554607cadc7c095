// How to connect each kind of client to this very node, and a first statement to run.
import { session } from './account.js';
import { href } from './address.js';
import { html } from './dom.js';
import { answered, code, command, heading, note, panel } from './widgets.js';

export const FIRST_STATEMENTS = [
  'CREATE TABLE people (id INTEGER PRIMARY KEY, name VARCHAR, city VARCHAR)',
  "UPSERT INTO people VALUES (1, 'Ada', 'London'), (2, 'Blaise', 'Paris')",
  'SELECT * FROM people',
];

/** Each is a title, what to type, and a remark. */
function clientsOf({ user, rpc, zooKeeper, thriftPort }) {
  const login = user ? ` --login ${user}.login` : '';
  const web = `${location.hostname}:${location.port || (location.protocol === 'https:' ? 443 : 80)}`;
  const tls = user ? ['hbase.client.netty.tls.enabled=true', 'hbase.rpc.tls.truststore.location=ca.pem',
    `hbase.rpc.tls.keystore.location=${user}.pem`] : [];
  return [
    ['Shell', `basalt shell --connect ${rpc}${login}`, ["It takes HBase's commands, such as ", code("create 'notes', 'n'"), '.']],
    ['SQL prompt', `basalt sql --connect ${rpc}${login}`, "It speaks Phoenix's dialect."],
    ['JDBC', `jdbc:basalt://${web}`,
      [code('basalt sql --driver-jar'), " names the driver's jar.", user && [' Set the property ', code(`login=${user}.login`), '.']]],
    ["HBase's client", [`hbase.zookeeper.quorum=${zooKeeper}`, ...tls].join('\n'), 'Programs need no other change.'],
    ["Basalt's Java client", `Basalt.connect(${user ? `Login.read(Path.of("${user}.login")), ` : ''}"${rpc}")`,
      'It is in the artifact basalt-client.'],
    ['REST', `curl ${user ? `--cacert ca.pem --user ${user} ` : ''}${location.origin}/rest/namespaces`, "It is HBase's REST API."],
    user
      ? ['Thrift', `${location.hostname}:${thriftPort}`, 'It takes TLS and a client certificate.']
      : ['Thrift', `happybase.Connection('${location.hostname}', ${thriftPort})`, "Any client of HBase's Thrift 1 or 2 works."],
    ["Phoenix's thin driver", `jdbc:phoenix:thin:url=${location.origin};serialization=PROTOBUF`,
      user ? 'Add authentication=BASIC, avatica_user, avatica_password and a truststore.' : 'There is no Query Server to start.'],
  ];
}

const clients = () => panel('clients', 'Connect a client', answered(session(), (node) =>
  html('div', { class: 'clients' }, clientsOf(node).map(([title, text, remark]) =>
    html('div', {}, html('h3', {}, title), command(text), note(remark))))));

const firstStatement = (title, remark) => panel('first-steps', title, note(remark), command(FIRST_STATEMENTS[0]),
  html('p', {}, html('a', { class: 'button primary', href: href('sql', '', { q: FIRST_STATEMENTS[0] }) }, 'Open it in SQL')));

export const firstSteps = () => [
  firstStatement(session().data?.user ? 'There are no tables that you may see' : 'There are no tables yet',
    'Create the first one here, or from a client below.'),
  clients(),
];

export const drawConnect = () => [heading('Connect'), clients(), firstStatement('A first statement', 'It needs no client.')];
