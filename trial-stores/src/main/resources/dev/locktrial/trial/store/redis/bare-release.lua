local lock, owner = KEYS[1], ARGV[1]
if redis.call('GET', lock) == owner then
  return redis.call('DEL', lock)
end
return 0
