INSERT INTO stock (item, plain, fenced)
VALUES (?, ?, ?)
ON CONFLICT (item) DO UPDATE
SET plain = excluded.plain, fenced = excluded.fenced, fence_token = NULL, fence_nonce = NULL
