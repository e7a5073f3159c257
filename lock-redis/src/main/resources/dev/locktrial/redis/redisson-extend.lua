-- Extends a Redisson lock for its owner, and returns the server's clock in microseconds, or 0 if
-- the owner does not hold it. Read under the lock, the clock rises from each holder to the next.
local lock, owner, term = KEYS[1], ARGV[1], ARGV[2]
if redis.call('HEXISTS', lock, owner) == 0 then
  return 0
end
redis.call('PEXPIRE', lock, term)
local time = redis.call('TIME')
return time[1] * 1000000 + time[2]
