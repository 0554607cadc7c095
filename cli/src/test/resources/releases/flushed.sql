CREATE TABLE sale (shop VARCHAR NOT NULL, id BIGINT NOT NULL, price DECIMAL(8,2), day DATE,
  paid BOOLEAN DEFAULT TRUE, note.text VARCHAR, dropped INTEGER CONSTRAINT pk PRIMARY KEY (shop, id DESC));
CREATE INDEX by_price ON sale (price DESC) INCLUDE (day);
CREATE LOCAL INDEX by_day ON sale (day);
CREATE SEQUENCE ids START WITH 10 INCREMENT BY 5 CACHE 1;
UPSERT INTO sale (shop, id, price, day, dropped) VALUES ('Oslo', NEXT VALUE FOR ids, 9.5, TO_DATE('2026-01-02'), 1);
UPSERT INTO sale (shop, id, price, paid, text) VALUES ('Oslo', NEXT VALUE FOR ids, 20, FALSE, 'blåbær');
UPSERT INTO sale (shop, id) VALUES ('Lima', NEXT VALUE FOR ids);
ALTER TABLE sale DROP COLUMN dropped;
CREATE VIEW oslo AS SELECT * FROM sale WHERE shop = 'Oslo';
CREATE VIEW totals AS SELECT shop, SUM(price) total FROM sale GROUP BY shop;
CREATE TABLE site.reading (at TIMESTAMP NOT NULL PRIMARY KEY, celsius DOUBLE, code CHAR(2)) SALT_BUCKETS = 3;
UPSERT INTO site.reading VALUES (TO_TIMESTAMP('2026-03-04 05:06:07.008'), -1.5, 'ab'), (TO_TIMESTAMP('2026-03-05 00:00:00'), 2, NULL);
