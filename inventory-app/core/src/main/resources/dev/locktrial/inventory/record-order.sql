-- Only a broken lock gets here twice with one key, and the table must not hide that by failing.
INSERT INTO stock_order (item, key, unit) VALUES (?, ?, ?) ON CONFLICT DO NOTHING
