SELECT * FROM sale ORDER BY shop, id;
SELECT * FROM totals ORDER BY shop;
