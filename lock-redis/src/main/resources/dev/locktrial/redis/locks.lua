-- Carries out a batch of commands on locks.
--
-- KEYS[1]  the state hash: format, epoch, since, replicas, sequence
-- KEYS[n]  the lock of command n - 1: a line "id mode token arrived expires" for each claim, the
--          holder first. A waiter's token is 0. Times are milliseconds on this server's clock.
-- ARGV     five settings, then "verb mode id number" for each command
--
-- Returns {server time, acknowledgements needed, replicas attached, sit-out left, results...}.
-- Numbers are joined with %d, because ".." keeps only 14 digits. All of them are below 2^53.
local FORMAT = '1'
local term = tonumber(ARGV[1])
local sit_out = tonumber(ARGV[2])
local replicas = tonumber(ARGV[3])
local replicas_are_fixed = ARGV[4] == 'fixed'
local wake_channel = ARGV[5]
local SETTINGS = 5

local time = redis.call('TIME')
local micros = time[1] * 1000000 + time[2]
local now = math.floor(micros / 1000)

local sequence, stored_sequence
local needed, attached, sitting_out = 0, 0, 0

local function count_replicas(info)
  local count = 0
  -- A backup tool that reads the replication stream announces no port and acknowledges nothing.
  for _ in string.gmatch(info, '\nslave%d+:ip=[^,]*,port=[1-9]') do
    count = count + 1
  end
  return count
end

-- The time since which no other server can have granted anything. An empty server that was never
-- promoted has been the only master since it started; its uptime is rounded up by under a second.
local function takeover_time(info, has_state)
  if has_state or not string.find(info, 'second_repl_offset:-1', 1, true) then
    return now
  end
  local uptime = string.match(redis.call('INFO', 'server'), 'uptime_in_seconds:(%d+)')
  return now - math.max(0, uptime - 1) * 1000
end

-- Finds out whether this server may grant. The replication id names an epoch: it changes at every
-- restart and promotion, which are the moments when grants can be forgotten.
local function inspect()
  local format, epoch, since, seen, last = unpack(
    redis.call('HMGET', KEYS[1], 'format', 'epoch', 'since', 'replicas', 'sequence'))
  if format and format ~= FORMAT then
    error({err = 'ERR ' .. KEYS[1] .. ' has format ' .. format .. ', and this release of Locktrial knows only ' .. FORMAT})
  end
  stored_sequence = tonumber(last)
  sequence = stored_sequence or 0
  if sit_out == 0 and replicas_are_fixed and replicas == 0 then
    sequence = math.max(sequence, micros)
    return
  end
  local info = redis.call('INFO', 'replication')
  if not string.find(info, 'role:master', 1, true) then
    error({err = 'READONLY this server is a replica, and locks need the master'})
  end
  attached = count_replicas(info)
  seen = tonumber(seen) or 0
  local current = string.match(info, 'master_replid:(%x+)')
  if epoch ~= current then
    -- The old master can grant for as long as it keeps half of its replicas, so the sit-out starts
    -- only once enough of them have moved here.
    local must_move = math.floor((replicas_are_fixed and replicas or math.max(replicas, seen)) / 2)
    if attached < must_move then
      needed = must_move
      return
    end
    since, seen = takeover_time(info, last), attached
    -- Fewer than a million grants are made in a second, so the clock is ahead of any lost counter.
    sequence = math.max(sequence, micros)
    redis.call('HSET', KEYS[1], 'format', FORMAT, 'epoch', current, 'since', since,
      'replicas', seen, 'sequence', sequence)
  elseif attached > seen then
    seen = attached
    redis.call('HSET', KEYS[1], 'replicas', seen)
  end
  needed = math.ceil((replicas_are_fixed and replicas or math.max(replicas, seen)) / 2)
  sitting_out = sit_out > 0 and math.max(0, since + sit_out - now) or 0
end

local function load(key, id)
  local line, position = {}, nil
  local stored = redis.call('GET', key)
  if stored then
    for claim, mode, token, arrived, expires in string.gmatch(stored, '(%S+) (%S+) (%d+) (%d+) (%d+)\n') do
      expires = tonumber(expires)
      if expires > now then
        line[#line + 1] = {id = claim, mode = mode, token = tonumber(token),
          arrived = tonumber(arrived), expires = expires}
        if claim == id then
          position = #line
        end
      end
    end
  end
  return line, position
end

local function save(key, line)
  if #line == 0 then
    redis.call('DEL', key)
    return
  end
  local text, last = {}, 0
  for i, claim in ipairs(line) do
    text[i] = string.format('%s %s %d %d %d\n', claim.id, claim.mode, claim.token, claim.arrived, claim.expires)
    last = math.max(last, claim.expires)
  end
  redis.call('SET', key, table.concat(text), 'PX', last - now)
end

-- Puts a waiter in line. A ticket, which is the same on every node of a quorum, sets its place.
local function join(line, claim, by_ticket)
  local position = #line + 1
  while by_ticket and position > 1 do
    local ahead = line[position - 1]
    if ahead.token > 0 or ahead.arrived < claim.arrived
        or (ahead.arrived == claim.arrived and ahead.id < claim.id) then
      break
    end
    position = position - 1
  end
  table.insert(line, position, claim)
  return position
end

local function wake_first(line, except_id)
  local first = line[1]
  if first and first.token == 0 and first.id ~= except_id then
    -- An ACL may forbid this. Waiters then find the lock by polling.
    redis.pcall('PUBLISH', wake_channel .. string.match(first.id, '^%x+'), first.id)
  end
end

-- Returns the token, or minus the time until the claim in front expires.
local function acquire(key, mode, id, ticket, stays)
  local line, position = load(key, id)
  position = position
    or join(line, {id = id, mode = mode, token = 0, arrived = ticket > 0 and ticket or now}, ticket > 0)
  line[position].expires = now + term
  local result = now - line[1].expires
  if position == 1 then
    sequence = sequence + 1
    line[1].token = sequence
    result = sequence
  elseif not stays then
    table.remove(line, position)
  end
  save(key, line)
  return result
end

-- Carries out a command that concerns a claim already in line. Returns 1 if that claim held.
local function amend(verb, key, id, number)
  local line, position = load(key, id)
  local claim = line[position or 0]
  local holds = claim and claim.token > 0
  -- A grant is given back by its token, so that a late command cannot undo a later grant.
  local given_back = holds and claim.token == number
  if (verb == 'release' and claim) or (verb == 'drop' and given_back) then
    table.remove(line, position)
    save(key, line)
    if position == 1 then
      wake_first(line)
    end
  elseif verb == 'renew' and holds then
    claim.expires = now + term
    save(key, line)
  elseif verb == 'raise' and holds then
    sequence = math.max(sequence, number)
  elseif verb == 'yield' and given_back then
    claim.token = 0
    join(line, table.remove(line, position), true)
    save(key, line)
    wake_first(line, id)
  end
  return holds and 1 or 0
end

local results = {now, 0, 0, 0}
if #KEYS == 1 then
  inspect()
end
for i = 2, #KEYS do
  local verb, mode, id, number = string.match(ARGV[SETTINGS + i - 1], '^(%S+) (%S+) (%S+) (%d+)$')
  if not sequence and verb ~= 'release' and verb ~= 'yield' and verb ~= 'drop' then
    inspect()
  end
  local result = 0
  if verb ~= 'queue' and verb ~= 'try' then
    result = amend(verb, KEYS[i], id, tonumber(number))
  elseif sitting_out == 0 and attached >= needed then
    result = acquire(KEYS[i], mode, id, tonumber(number), verb == 'queue')
  end
  results[i + 3] = result
end
if sequence ~= stored_sequence and attached >= needed then
  redis.call('HSET', KEYS[1], 'sequence', sequence)
end
results[2], results[3], results[4] = needed, attached, sitting_out
return results
