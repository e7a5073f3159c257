-- Stamps a row and reads it, unless it has seen a larger token. The server's time is part of the
-- nonce, so that a late copy of this statement cannot restore an old stamp.
UPDATE ${table}
SET fence_token = ?, fence_nonce = ?::text || ':' || extract(epoch FROM clock_timestamp())::text
WHERE ${key} = ? AND coalesce(fence_token, 0) <= ?
RETURNING *
