-- Tells a refused read from a missing row.
SELECT fence_token FROM ${table} WHERE ${key} = ?
