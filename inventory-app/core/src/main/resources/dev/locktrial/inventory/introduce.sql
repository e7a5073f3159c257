INSERT INTO stock (item, plain, fenced) VALUES (?, 0, 0) ON CONFLICT DO NOTHING
