-- Writes a key if it bears the given stamp. Returns 1, or 0 to refuse.
local data, stamp = KEYS[1], KEYS[2]
local token, nonce, command = ARGV[1], ARGV[2], ARGV[3]

local seen = redis.call('HMGET', stamp, 'token', 'nonce')
if seen[1] ~= token or seen[2] ~= nonce then
  return 0
end

-- Both commands take pairs, and unpack() fails beyond a few thousand values.
for i = 4, #ARGV, 2 do
  redis.call(command, data, ARGV[i], ARGV[i + 1])
end
return 1
