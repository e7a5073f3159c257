-- Writes a key if it bears the given stamp and has had no later write. Returns 1, or 0 to refuse.
local data, stamp = KEYS[1], KEYS[2]
local token, nonce, command, number = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

-- After a write, the stored nonce ends in a slash and that write's number.
local seen = redis.call('HMGET', stamp, 'token', 'nonce')
local seen_nonce, last_write = string.match(seen[2] or '', '^([^/]*)/?(%d*)$')
-- An equal number is the same write, which a client library has sent again.
if seen[1] ~= token or seen_nonce ~= nonce or tonumber(number) < (tonumber(last_write) or 0) then
  return 0
end

-- Both commands take pairs, and unpack() fails beyond a few thousand values.
for i = 5, #ARGV, 2 do
  redis.call(command, data, ARGV[i], ARGV[i + 1])
end
redis.call('HSET', stamp, 'nonce', nonce .. '/' .. number)
return 1
