-- Returns 1 if a hash as large as the state of locks.lua is seen to be compact until it holds that
-- script's long value. An ACL can forbid the question, and the server's settings can make the
-- answer the same for every hash.
--
-- KEYS[1]  a key that is not in use
local FIELDS, EPOCH_LENGTH = 16, 40
for field = 1, FIELDS do
  redis.call('HSET', KEYS[1], field, string.rep(' ', EPOCH_LENGTH))
end
local before = redis.pcall('OBJECT', 'ENCODING', KEYS[1])
redis.call('HSET', KEYS[1], 1, string.rep(' ', 65536))
local after = redis.pcall('OBJECT', 'ENCODING', KEYS[1])
redis.call('DEL', KEYS[1])
return (type(before) == 'string' and before ~= after) and 1 or 0
