-- Changes a row if it bears the given stamp and has had no later write. After a write, the stored
-- nonce ends in a slash and that write's number. An equal number is the same write, sent again.
UPDATE ${table}
SET ${assignments}, fence_nonce = ?
WHERE ${key} = ?
  AND fence_token = ?
  AND split_part(fence_nonce, '/', 1) = ?
  AND ('0' || split_part(fence_nonce, '/', 2))::bigint <= ?
