-- Moves every expiry back by ARGV[1] milliseconds, and returns how many there were.
local jump, moved = tonumber(ARGV[1]), 0
for _, key in ipairs(redis.call('KEYS', '*')) do
  local left = redis.call('PTTL', key)
  if left >= 0 then
    moved = moved + redis.call('PEXPIRE', key, left - jump)
  end
end
return moved
