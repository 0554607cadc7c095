UPSERT INTO oslo (id, price) VALUES (NEXT VALUE FOR ids, 3.25);
UPSERT INTO sale (shop, id, price) VALUES ('Oslo', 10, 11);
UPSERT INTO site.reading VALUES (TO_TIMESTAMP('2026-03-06 00:00:00'), 7, 'cd');
