-- Sets fields of a hash and removes its stamp, so that no write can come in between. Returns 1, or
-- 0 to refuse if there has been a read, a write or another reset since begin-reset.lua.
local data, stamp = KEYS[1], KEYS[2]
local expected, has_fields = ARGV[1], #ARGV > 1

local began, nonce, finished = unpack(redis.call('HMGET', stamp, 'reset', 'nonce', 'finished'))
-- A client library may send this call again. If it sets no fields, any reset has done its work.
if finished == expected or not (has_fields or began) then
  return 1
end
if (began or '') .. ' ' .. (nonce or '') ~= expected then
  return 0
end

for i = 2, #ARGV, 2 do
  redis.call('HSET', data, ARGV[i], ARGV[i + 1])
end
redis.call('DEL', stamp)
if has_fields then
  redis.call('HSET', stamp, 'finished', expected)
end
return 1
