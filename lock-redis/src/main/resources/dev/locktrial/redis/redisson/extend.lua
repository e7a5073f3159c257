-- Extends Redisson locks for their owners. For each it returns the server's clock in microseconds,
-- or 0 if the owner does not hold it. Read under a lock, the clock rises from holder to holder.
local term = ARGV[1]
local time = redis.call('TIME')
local results = {}
for i, lock in ipairs(KEYS) do
  local owner = ARGV[i + 1]
  local holds = redis.call('HEXISTS', lock, owner) == 1 and redis.call('PEXPIRE', lock, term) == 1
  results[i] = holds and time[1] * 1000000 + time[2] or 0
end
return results
