-- Every type, in encoded columns of two families, with indexes of each kind.
CREATE TABLE shop.sale (shop VARCHAR NOT NULL, id BIGINT NOT NULL, a TINYINT, b SMALLINT, c INTEGER,
  price DECIMAL(8,2), big DECIMAL, whole DECIMAL(6), f FLOAT, d DOUBLE, paid BOOLEAN, code CHAR(3), x.note VARCHAR(20),
  x."Label" VARCHAR, x.blob VARBINARY, t TIME, sold DATE, seen TIMESTAMP, ua UNSIGNED_TINYINT,
  ub UNSIGNED_SMALLINT, uc UNSIGNED_INT, ud UNSIGNED_LONG, ue UNSIGNED_FLOAT, uf UNSIGNED_DOUBLE,
  ug UNSIGNED_TIME, uh UNSIGNED_DATE, ui UNSIGNED_TIMESTAMP, tags VARCHAR ARRAY, sizes INTEGER ARRAY[3],
  codes CHAR(2) ARRAY, x.pair BINARY(2), state VARCHAR DEFAULT 'it''s new', gone INTEGER
  CONSTRAINT sale_key PRIMARY KEY (shop, id DESC)) SALT_BUCKETS = 3, VERSIONS = 3;
CREATE INDEX by_price ON shop.sale (price DESC, x."Label") INCLUDE (x.note, code);
CREATE LOCAL INDEX by_c ON shop.sale (c, id);
CREATE INDEX by_upper ON shop.sale (UPPER(x.note) || 'a:b', c + 1);
CREATE UNCOVERED INDEX by_day ON shop.sale (sold);
UPSERT INTO shop.sale VALUES ('Oslo', 1, -1, -2, 3, 9.5, -123456789012345678901234.5678, 7, 1.5, -2.25, true, 'ab', 'first',
  'ab', 'xyz', TO_TIME('2020-01-02 03:04:05'), TO_DATE('2020-01-02'), TO_TIMESTAMP('2020-01-02 03:04:05.678'), 1, 2, 3, 4, 5.5, 6.5,
  TO_TIME('2021-01-02 03:04:05'), TO_DATE('2021-01-02'), TO_TIMESTAMP('2021-01-02 03:04:05.678'),
  ARRAY['a', NULL, 'c'], ARRAY[1, 2, 3], ARRAY['ab', 'cd'], 'ab', 'old', 5);
UPSERT INTO shop.sale (shop, id, price, c, note) VALUES ('Oslo', 2, 20, 4, 'second');
UPSERT INTO shop.sale (shop, id, price, c, note) VALUES ('Oslo', 2, 21, NULL, 'changed');
UPSERT INTO shop.sale (shop, id, state) VALUES ('Lima', 1, NULL);
UPSERT INTO shop.sale (shop, id) VALUES ('Lima', 2);
UPSERT INTO shop.sale (shop, id, c) VALUES ('Lima', 3, 8);
DELETE FROM shop.sale WHERE shop = 'Lima' AND id = 3;
ALTER TABLE shop.sale DROP COLUMN gone;
ALTER TABLE shop.sale ADD gone VARCHAR;
-- Plain qualifiers, a dynamic column, and keys that end in each way.
CREATE TABLE "plain" (a VARCHAR, b DECIMAL, c VARCHAR, v INTEGER, "x"."y" VARCHAR CONSTRAINT pk PRIMARY KEY (a DESC, b DESC, c))
  COLUMN_ENCODED_BYTES = 0, DEFAULT_COLUMN_FAMILY = 'd', TTL = 864000 SPLIT ON ('m');
UPSERT INTO "plain" (a, v) VALUES ('a', 1);
UPSERT INTO "plain" (a, b, v) VALUES ('a', -1.5, 2);
UPSERT INTO "plain" (a, c, v) VALUES ('a', 'c', 3);
UPSERT INTO "plain" (c, v, "y") VALUES ('c', 4, 'y');
UPSERT INTO "plain" (a, b, c, extra VARCHAR) VALUES ('ab', 2, 'c', 'dynamic');
CREATE TABLE defaulted (a VARCHAR NOT NULL, b VARCHAR, c VARCHAR DEFAULT 'c', v INTEGER CONSTRAINT pk PRIMARY KEY (a, b, c));
UPSERT INTO defaulted (a, v) VALUES ('a', 1);
UPSERT INTO defaulted VALUES ('b', 'b', 'b', 2);
CREATE TABLE only_key (k CHAR(2) PRIMARY KEY) COLUMN_ENCODED_BYTES = 1;
UPSERT INTO only_key VALUES ('k');
CREATE TABLE by_array (k VARCHAR ARRAY PRIMARY KEY DESC, v INTEGER) COLUMN_ENCODED_BYTES = 4;
UPSERT INTO by_array VALUES (ARRAY['a', 'bc'], 1);
UPSERT INTO by_array VALUES (ARRAY['a', NULL, 'd'], 2);
CREATE TABLE by_numbers (j INTEGER NOT NULL, k INTEGER ARRAY NOT NULL, v INTEGER CONSTRAINT pk PRIMARY KEY (j, k DESC)) COLUMN_ENCODED_BYTES = 3;
UPSERT INTO by_numbers VALUES (1, ARRAY[1, 256], 1);
UPSERT INTO by_numbers VALUES (1, ARRAY[2], 2);
CREATE TABLE by_list (k VARCHAR ARRAY PRIMARY KEY, v INTEGER);
UPSERT INTO by_list VALUES (ARRAY['a', NULL, 'd'], 1);
CREATE TABLE by_flag (f BOOLEAN NOT NULL, c CHAR(3) NOT NULL, t TIMESTAMP NOT NULL, v INTEGER CONSTRAINT pk PRIMARY KEY (f DESC, c DESC, t DESC));
UPSERT INTO by_flag VALUES (true, 'a', TO_TIMESTAMP('2020-01-02 03:04:05.678'), 1);
UPSERT INTO by_flag VALUES (false, 'ab', TO_TIMESTAMP('2020-01-02 03:04:05.678'), 2);
CREATE TABLE trailing_null (a VARCHAR NOT NULL, b VARCHAR DEFAULT 'b', c VARCHAR, v INTEGER CONSTRAINT pk PRIMARY KEY (a, b, c));
UPSERT INTO trailing_null (a, b, v) VALUES ('a', 'x', 1);
CREATE TABLE timed (k INTEGER NOT NULL, made DATE NOT NULL, v VARCHAR CONSTRAINT pk PRIMARY KEY (k, made ROW_TIMESTAMP));
UPSERT INTO timed VALUES (1, TO_DATE('2020-01-01'), 'then');
-- One cell for each family.
CREATE IMMUTABLE TABLE event (id INTEGER PRIMARY KEY, kind VARCHAR DEFAULT 'plain', n BIGINT NOT NULL, x.body VARCHAR, x.parts DOUBLE ARRAY, x.m INTEGER DEFAULT 7)
  IMMUTABLE_STORAGE_SCHEME = SINGLE_CELL_ARRAY_WITH_OFFSETS, SALT_BUCKETS = 2;
CREATE INDEX by_n ON event (n) INCLUDE (body);
UPSERT INTO event VALUES (1, 'odd', 1, 'text', ARRAY[1.5, 2.5], 1);
UPSERT INTO event (id, n) VALUES (2, 2);
UPSERT INTO event (id, kind, n, m) VALUES (3, NULL, 3, NULL);
UPSERT INTO event (id, n, body, m) VALUES (4, 4, LPAD('x', 40000, 'y'), 4);
UPSERT INTO event VALUES (5, 'first', 5, 'first', NULL, 5);
UPSERT INTO event (id, n) VALUES (5, 6);
CREATE VIEW big_event (x.why VARCHAR) AS SELECT * FROM event WHERE n = 100;
UPSERT INTO big_event (id, why) VALUES (6, 'because');
-- Views, of views and of tenants.
CREATE TABLE thing (org VARCHAR NOT NULL, kind CHAR(1) NOT NULL, id INTEGER NOT NULL, name VARCHAR, spare VARCHAR
  CONSTRAINT pk PRIMARY KEY (org, kind, id)) MULTI_TENANT = true;
CREATE VIEW zoo.animal (legs INTEGER, weight DECIMAL(5,1)) AS SELECT * FROM thing WHERE kind = 'a';
CREATE VIEW biped (wings BOOLEAN) AS SELECT * FROM zoo.animal WHERE legs = 2;
CREATE VIEW plant (legs VARCHAR, part VARCHAR PRIMARY KEY DESC) AS SELECT * FROM thing WHERE kind = 'p';
CREATE VIEW named AS SELECT * FROM thing WHERE name LIKE 'o%' OR (id IN (1, 2) AND name != 'it''s');
CREATE VIEW narrow AS SELECT * FROM thing;
ALTER VIEW narrow DROP COLUMN spare;
CREATE INDEX by_legs ON zoo.animal (legs) INCLUDE (name);
ALTER TABLE thing ADD late INTEGER;
UPSERT INTO zoo.animal (org, id, name, legs, weight, late) VALUES ('acme', 1, 'ox', 4, 700.5, 1);
UPSERT INTO biped (org, id, name, wings) VALUES ('beta', 2, 'owl', true);
UPSERT INTO plant (org, id, part, name, legs) VALUES ('acme', 3, 'root', 'oak', 'none');
CREATE VIEW "dated" AS SELECT * FROM shop.sale WHERE sold > TO_DATE('2019-01-01') AND x."Label" = 'ab' AND price = 9.5;
TENANT acme;
CREATE VIEW mine (rating INTEGER) AS SELECT * FROM zoo.animal;
CREATE INDEX by_rating ON mine (rating DESC);
UPSERT INTO mine (id, name, rating) VALUES (4, 'cat', 5);
CREATE SEQUENCE ticket START WITH 50;
SELECT NEXT VALUE FOR ticket;
TENANT beta;
CREATE VIEW mine (rating VARCHAR) AS SELECT * FROM thing WHERE kind = 'm';
UPSERT INTO mine (id, rating) VALUES (5, 'good');
TENANT;
CREATE SEQUENCE shop.number START WITH 10 INCREMENT BY 5 CACHE 10;
CREATE SEQUENCE unused START WITH -3 INCREMENT BY -1;
CREATE SEQUENCE spent MINVALUE 1 MAXVALUE 2 CACHE 1;
CREATE SEQUENCE wheel MINVALUE 1 MAXVALUE 2 CYCLE CACHE 1;
SELECT NEXT VALUE FOR shop.number, NEXT VALUE FOR spent, NEXT VALUE FOR wheel;
SELECT NEXT VALUE FOR shop.number, NEXT VALUE FOR spent, NEXT VALUE FOR wheel;
-- A view that maps a table which another client has written.
CREATE VIEW "raw" (k VARCHAR PRIMARY KEY, "f"."n" UNSIGNED_LONG);
