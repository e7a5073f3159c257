-- Carries out a batch of commands on locks.
--
-- KEYS[1]  the state hash: format, epoch, since, replicas, sequence
-- KEYS[n]  the lock of command n - 1: a line "id mode token stamp arrived expires" for each claim,
--          the holder first. A waiter's token is 0. Times are milliseconds on this server's clock.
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
local RENEWED = '1' -- A holder has no other use for its stamp.

local time = redis.call('TIME')
local micros = time[1] * 1000000 + time[2]
local now = math.floor(micros / 1000)

local sequence, stored_sequence
local needed, attached, sitting_out = 0, 0, 0
local messages = {}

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

local function may_grant()
  if not sequence then
    inspect()
  end
  return sitting_out == 0 and attached >= needed
end

local function draw_token()
  sequence = sequence + 1
  return string.format('%d', sequence)
end

-- Fields stay text unless they are compared: formatting numbers is most of what a command costs.
local now_text, expiry_text = string.format('%d', now), string.format('%d', now + term)

local function load(stored, id)
  local line, position = {}, nil
  for claim, mode, token, stamp, arrived, expires in
      string.gmatch(stored or '', '(%S+) (%S+) (%d+) (%d+) (%d+) (%d+)\n') do
    if tonumber(expires) > now then
      line[#line + 1] = {id = claim, mode = mode, token = token, stamp = stamp, arrived = arrived, expires = expires}
      if claim == id then
        position = #line
      end
    end
  end
  return line, position
end

local function row(id, mode, token, stamp, arrived, expires)
  return id .. ' ' .. mode .. ' ' .. token .. ' ' .. stamp .. ' ' .. arrived .. ' ' .. expires .. '\n'
end

local function save(key, line)
  if #line == 0 then
    redis.call('DEL', key)
    return
  end
  local rows, last = {}, 0
  for i, claim in ipairs(line) do
    rows[i] = row(claim.id, claim.mode, claim.token, claim.stamp, claim.arrived, claim.expires)
    last = math.max(last, claim.expires)
  end
  redis.call('SET', key, table.concat(rows), 'PX', last - now)
end

-- Puts a waiter in line. A ticket, which is the same on every node of a quorum, sets its place.
local function join(line, claim, by_ticket)
  local position = #line + 1
  while by_ticket and position > 1 do
    local ahead = line[position - 1]
    local lead = claim.arrived - ahead.arrived
    if ahead.token ~= '0' or lead > 0 or (lead == 0 and ahead.id < claim.id) then
      break
    end
    position = position - 1
  end
  table.insert(line, position, claim)
  return position
end

-- Tells the first waiter that the lock is free or, saving it a round trip, that the lock is now its
-- own. With replicas it must ask, because a grant counts only once they have it.
local function call_next(line, except_id)
  local first = line[1]
  if not first or first.token ~= '0' or first.id == except_id then
    return
  end
  local message = first.id
  if first.stamp ~= '0' and may_grant() and needed == 0 then
    first.token = draw_token()
    message = first.id .. ' ' .. first.token .. ' ' .. first.stamp
  end
  messages[#messages + 1] = message
end

-- Returns the token, or minus the time until the claim in front expires.
local function acquire(verb, key, mode, id, number)
  local token = draw_token()
  local ticket = verb ~= 'await' and number ~= '0' and number
  if redis.call('SET', key, row(id, mode, token, '0', ticket or now_text, expiry_text), 'NX', 'PX', ARGV[1]) then
    return sequence
  end
  local line, position = load(redis.call('GET', key), id)
  position = position or join(line, {id = id, mode = mode, token = '0', arrived = ticket or now_text}, ticket)
  line[position].expires = expiry_text
  line[position].stamp = verb == 'await' and needed == 0 and number or '0'
  local result = sequence
  if position == 1 then
    line[1].token = token
  else
    sequence = sequence - 1
    result = now - line[1].expires
    if verb == 'try' then
      table.remove(line, position)
    end
  end
  save(key, line)
  return result
end

-- Carries out a command that concerns a claim already in line. Returns 1 if that claim held.
local function amend(verb, key, id, number)
  local stored = redis.call('GET', key)
  if verb == 'release' and stored and string.match(stored, '^(%S+) %S+ [1-9][^\n]*\n$') == id then
    return redis.call('DEL', key)
  end
  local line, position = load(stored, id)
  local claim = line[position or 0]
  local holds = claim and claim.token ~= '0'
  -- A grant is given back by its token, so that a late command cannot undo a later grant. Nor can
  -- it undo a renewed one, which its client has counted towards a quorum.
  local given_back = holds and claim.token == number and claim.stamp ~= RENEWED
  if (verb == 'release' and claim) or (verb == 'drop' and given_back) then
    table.remove(line, position)
    if position == 1 then
      call_next(line)
    end
    save(key, line)
  elseif verb == 'renew' and holds then
    claim.expires, claim.stamp = expiry_text, RENEWED
    save(key, line)
  elseif verb == 'raise' and holds then
    sequence = math.max(sequence, number)
  elseif verb == 'yield' and given_back then
    claim.token = '0'
    join(line, table.remove(line, position), true)
    call_next(line, id)
    save(key, line)
  end
  return holds and 1 or 0
end

local results = {now, 0, 0, 0}
if #KEYS == 1 then
  inspect()
end
for i = 2, #KEYS do
  local verb, mode, id, number = string.match(ARGV[SETTINGS + i - 1], '^(%S+) (%S+) (%S+) (%d+)$')
  if verb == 'await' or verb == 'queue' or verb == 'try' then
    results[i + 3] = may_grant() and acquire(verb, KEYS[i], mode, id, number) or 0
  else
    if verb == 'renew' or verb == 'raise' then
      -- These count only with the replicas' acknowledgement, so the reply must say how many.
      may_grant()
    end
    results[i + 3] = amend(verb, KEYS[i], id, number)
  end
end
if sequence ~= stored_sequence and attached >= needed then
  redis.call('HSET', KEYS[1], 'sequence', string.format('%d', sequence))
end
-- Last, so that nobody hears of a grant that a full server then refuses to write. An ACL may forbid
-- it, and waiters then find the lock by polling.
for _, message in ipairs(messages) do
  redis.pcall('PUBLISH', wake_channel .. string.match(message, '^%x+'), message)
end
results[2], results[3], results[4] = needed, attached, sitting_out
return results
