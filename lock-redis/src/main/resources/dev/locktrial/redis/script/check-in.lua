-- Records that a client is in use, as a field "client <lease> <sit-out>" whose value is its expiry.
--
-- KEYS[1]  the state hash of locks.lua
-- ARGV     in milliseconds: the client's lease and sit-out, how long to keep the record, and how
--          long ago another server last answered it, or -1
--
-- Returns {the longest lease, the longest sit-out that is shorter than this client's lease, 1 if the
-- epoch began with no state}.
local state = KEYS[1]
local lease, sit_out, keep, last_elsewhere = ARGV[1], ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- If this server's sit-out began while the other one still answered, the other's last grants may
-- outlast it. Ending the epoch makes locks.lua begin a new sit-out.
local since = tonumber(redis.call('HGET', state, 'since'))
if since and last_elsewhere >= 0 and since < now - last_elsewhere then
  redis.call('HDEL', state, 'epoch')
end

-- A server that is out of memory refuses this, and must still take releases.
redis.pcall('HSET', state, 'client ' .. lease .. ' ' .. sit_out, string.format('%d', now + keep))

local longest_lease, longest_short_sit_out = 0, 0
local fields = redis.call('HGETALL', state)
for i = 1, #fields, 2 do
  local its_lease, its_sit_out = string.match(fields[i], '^client (%d+) (%d+)$')
  if its_lease and tonumber(fields[i + 1]) <= now then
    redis.call('HDEL', state, fields[i])
  elseif its_lease then
    longest_lease = math.max(longest_lease, its_lease)
    if tonumber(its_sit_out) < tonumber(lease) then
      longest_short_sit_out = math.max(longest_short_sit_out, its_sit_out)
    end
  end
end
return {longest_lease, longest_short_sit_out, redis.call('HGET', state, 'began_empty') == '1' and 1 or 0}
