-- Sets fields of a hash and removes its stamp, so that no write can come in between.
local data, stamp = KEYS[1], KEYS[2]

for i = 1, #ARGV, 2 do
  redis.call('HSET', data, ARGV[i], ARGV[i + 1])
end
return redis.call('DEL', stamp)
