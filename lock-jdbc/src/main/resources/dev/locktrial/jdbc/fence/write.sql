-- Changes a row if it bears the given stamp.
UPDATE ${table}
SET ${assignments}
WHERE ${key} = ? AND fence_token = ? AND fence_nonce = ?
