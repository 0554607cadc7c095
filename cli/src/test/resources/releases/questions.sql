SELECT * FROM sale;
SELECT price, day FROM sale WHERE price > 4 ORDER BY price DESC;
SELECT shop, id FROM sale WHERE day IS NULL ORDER BY shop, id;
SELECT * FROM oslo;
SELECT * FROM totals ORDER BY shop;
SELECT * FROM site.reading ORDER BY at;
SELECT NEXT VALUE FOR ids;
