-- Stamps a key and reads it. Returns {1, nonce, value}, or {0, the stored token} to refuse.
local data, stamp = KEYS[1], KEYS[2]
local token, nonce, command = ARGV[1], ARGV[2], ARGV[3]

-- Tokens pass 2^53, so they are compared as decimal text.
local seen = redis.call('HGET', stamp, 'token')
if seen and (#token < #seen or (#token == #seen and token < seen)) then
  return {0, seen}
end

-- Read first: a key of the wrong type then fails before anything has changed.
local value = redis.call(command, data, unpack(ARGV, 4))

-- A client may send this call twice. The time keeps a late copy from restoring an old stamp.
nonce = nonce .. ':' .. table.concat(redis.call('TIME'), '.')
redis.call('HSET', stamp, 'token', token, 'nonce', nonce)
return {1, nonce, value}
