-- Stamps a row and reads it, unless it has seen a larger token.
UPDATE ${table}
SET fence_token = ?, fence_nonce = ?
WHERE ${key} = ? AND coalesce(fence_token, 0) <= ?
RETURNING *
