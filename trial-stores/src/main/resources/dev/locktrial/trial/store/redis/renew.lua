local lock, owner, term = KEYS[1], ARGV[1], ARGV[2]
if redis.call('GET', lock) == owner then
  return redis.call('PEXPIRE', lock, term)
end
return 0
