-- Carries out a batch of commands on locks.
--
-- KEYS[1]  the state hash: format, epoch, encoding, since, began_empty, replicas, sequence
-- KEYS[n]  the queue of command n - 1: a row "id mode token asked arrived expires" for each claim,
--          in order. A waiter's token is 0. "asked" is the client's mark of when a waiter last asked,
--          or 0 if a release may not grant it. The times are milliseconds on this server's clock.
-- then     for each command on a latch, its hash: mode, left, and a field for each arrival
-- ARGV     five settings, then "verb mode id number [sponsor]" for each command
--
-- Returns {server time, acknowledgements needed, replicas attached, sit-out left, results...}.
-- Numbers are joined with %d, because ".." keeps only 14 digits. All of them are below 2^53.

-- StoredQueues.java reads these two from this file.
local FORMAT = '1'
local ROW = '(%S+) (%S+) (%d+) (%d+) (%d+) (%d+)\n'

local term = tonumber(ARGV[1])
local sit_out = tonumber(ARGV[2])
local replicas = tonumber(ARGV[3])
local replicas_are_fixed = ARGV[4] == 'fixed'
local wake_channel = ARGV[5]
local SETTINGS = 5
local DISAGREEMENT = 1000000000000
local UNKNOWN = 'unknown'
local RENEWED = '1' -- Stored as "asked", which a holder does not need.

local time = redis.call('TIME')
local micros = time[1] * 1000000 + time[2]
local now = math.floor(micros / 1000)

local sequence, stored_sequence
local needed, attached, sitting_out = 0, 0, 0
local messages = {}

local function count_replicas(info)
  local count = 0
  if string.find(info, 'connected_slaves:0', 1, true) then
    return count
  end
  -- A backup tool that reads the replication stream announces no port and acknowledges nothing.
  for _ in string.gmatch(info, '\nslave%d+:ip=[^,]*,port=[1-9]') do
    count = count + 1
  end
  return count
end

-- Returns nothing if an ACL forbids the question.
local function state_encoding()
  local encoding = redis.pcall('OBJECT', 'ENCODING', KEYS[1])
  return type(encoding) == 'string' and encoding or nil
end

-- A backup that is restored into the running server must be noticed, and it has the same fields as the
-- original. But Redis loads any small hash in a compact encoding, and never makes a hash compact again
-- once it has held a long value. So the original is given a long value for a moment, and a state that
-- is compact is a restored copy.
local function mark_state_as_original()
  redis.call('HSET', KEYS[1], 'encoding', string.rep(' ', 65536))
  redis.call('HSET', KEYS[1], 'encoding', state_encoding() or UNKNOWN)
end

local function is_original(marked)
  return marked == UNKNOWN or (marked and marked == (state_encoding() or marked))
end

-- Finds out whether this server may grant. An epoch is a time in which it cannot have forgotten a
-- grant. It ends when the state is lost or restored, and when the replication id changes, as that
-- does at every restart and promotion. Each epoch begins with a sit-out, however long the server has
-- been up, because another may have answered at its address a moment ago.
local function check_epoch()
  local format, epoch, encoding, since, seen, last = unpack(
    redis.call('HMGET', KEYS[1], 'format', 'epoch', 'encoding', 'since', 'replicas', 'sequence'))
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
  if not (epoch and string.find(info, 'master_replid:' .. epoch .. '\r', 1, true) and is_original(encoding)) then
    -- The old master can grant for as long as it keeps half of its replicas, so the sit-out starts
    -- only once enough of them have moved here.
    local must_move = math.floor((replicas_are_fixed and replicas or math.max(replicas, seen)) / 2)
    if attached < must_move then
      needed = must_move
      return
    end
    since, seen = now, attached
    -- Fewer than a million grants are made in a second, so the clock is ahead of any lost counter.
    sequence = math.max(sequence, micros)
    redis.call('HSET', KEYS[1], 'format', FORMAT, 'epoch', string.match(info, 'master_replid:(%x+)'),
      'since', since, 'began_empty', encoding and 0 or 1, 'replicas', seen, 'sequence', sequence)
    mark_state_as_original()
  elseif attached > seen then
    seen = attached
    redis.call('HSET', KEYS[1], 'replicas', seen)
  end
  needed = math.ceil((replicas_are_fixed and replicas or math.max(replicas, seen)) / 2)
  sitting_out = sit_out > 0 and math.max(0, since + sit_out - now) or 0
end

local function may_grant()
  if not sequence then
    check_epoch()
  end
  return sitting_out == 0 and attached >= needed
end

local function draw_token()
  sequence = sequence + 1
  return string.format('%d', sequence)
end

-- Fields stay text unless they are compared: formatting numbers is most of what a command costs.
local now_text, expiry_text = string.format('%d', now), string.format('%d', now + term)

local function row(id, mode, token, asked, arrived, expires)
  return id .. ' ' .. mode .. ' ' .. token .. ' ' .. asked .. ' ' .. arrived .. ' ' .. expires .. '\n'
end

-- Each queue is read once and written once, however many commands of the batch concern it.
local queues = {}

local function load(key, stored)
  local queue = queues[key]
  if not queue then
    queue = {}
    for id, mode, token, asked, arrived, expires in
        string.gmatch(stored or redis.call('GET', key) or '', ROW) do
      if tonumber(expires) > now then
        queue[#queue + 1] = {id = id, mode = mode, token = token, asked = asked, arrived = arrived, expires = expires}
      end
    end
    queues[key] = queue
  end
  return queue
end

local function save(key, queue)
  if #queue == 0 then
    redis.call('DEL', key)
    return
  end
  local rows, last = {}, 0
  for i, claim in ipairs(queue) do
    rows[i] = row(claim.id, claim.mode, claim.token, claim.asked, claim.arrived, claim.expires)
    last = math.max(last, claim.expires)
  end
  redis.call('SET', key, table.concat(rows), 'PX', last - now)
end

local function find(queue, id)
  for position = 1, #queue do
    if queue[position].id == id then
      return position, queue[position].token ~= '0'
    end
  end
end

local function count_of(mode)
  return tonumber(string.sub(mode, 2)) or 1
end

-- The admission rule. It assumes nothing of the queue, in which a holder can stand behind a waiter.
-- A claim that holds already, or whose sponsor does, need not let the waiters ahead of it go first.
local function admits(queue, position, open_latch, sponsor)
  local claim = queue[position]
  if string.sub(claim.mode, 1, 1) == 'l' then
    return claim.mode == open_latch
  end
  local waits_its_turn = claim.token == '0' and not sponsor
  local room = count_of(claim.mode)
  for i = 1, #queue do
    local other = queue[i]
    if other ~= claim and other ~= sponsor and (other.token ~= '0' or (waits_its_turn and i < position)) then
      room = other.mode ~= claim.mode and 0 or claim.mode == 'r' and room or room - 1
      if room == 0 then
        return false
      end
    end
  end
  return true
end

-- Adds a waiter to the queue: at the back or, on RedLock, by the arrival time that its client gave.
-- That time is the same on every node, so all of them get the same order.
local function join(queue, claim, by_arrival)
  local position = #queue + 1
  while by_arrival and position > 1 do
    local ahead = queue[position - 1]
    local lead = claim.arrived - ahead.arrived
    if ahead.token ~= '0' or lead > 0 or (lead == 0 and ahead.id < claim.id) then
      break
    end
    position = position - 1
  end
  table.insert(queue, position, claim)
  return position
end

-- Wakes each waiter whose turn has come. If it can, it grants the lock to that waiter at once, which
-- saves a round trip. With replicas it cannot, because only a waiter that asks can WAIT for them.
local function wake_next(queue, yielded)
  for position = 1, #queue do
    local claim = queue[position]
    if claim.token == '0' then
      if not admits(queue, position, queue.open_latch) then
        return
      elseif claim.asked ~= '0' and may_grant() and needed == 0 then
        claim.token = draw_token()
        messages[#messages + 1] = claim.id .. ' ' .. claim.token .. ' ' .. claim.asked
      elseif not (yielded and (claim == yielded or (claim.mode == 'r' and yielded.mode == 'r'))) then
        -- Readers that each find no quorum would otherwise wake one another without end.
        messages[#messages + 1] = claim.id
      end
    end
  end
end

-- Returns the token, or minus the time until the first claim in the queue expires. During a sit-out it
-- grants nothing, but keeps waiters in order.
local function acquire(verb, key, mode, id, number, sponsor, latch_key)
  local token = draw_token()
  local given_arrival = verb ~= 'await' and number ~= '0' and number
  if sitting_out == 0 and not (queues[key] or latch_key)
      and redis.call('SET', key, row(id, mode, token, '0', given_arrival or now_text, expiry_text), 'NX', 'PX', ARGV[1]) then
    return sequence
  end
  local queue, agreed, left = load(key), nil, nil
  if latch_key then
    agreed, left = unpack(redis.call('HMGET', latch_key, 'mode', 'left'))
  elseif queue[1] and string.sub(mode, 1, 1) == 'p' then
    agreed = queue[1].mode
  end
  if agreed and agreed ~= mode then
    return -DISAGREEMENT - count_of(agreed)
  end

  local position, holds = find(queue, id)
  local beside, sponsored = find(sponsor ~= '' and queue or {}, sponsor)
  local writer = sponsored and queue[beside]
  -- A holder that is refused keeps its grant, since this request may be a late copy of its first.
  if holds and (sitting_out > 0 or not admits(queue, position, left == '0' and agreed, writer)) then
    return sitting_out > 0 and 0 or now - queue[position].expires
  end
  if not position then
    local claim = {id = id, mode = mode, token = '0', arrived = given_arrival or now_text}
    if sponsored then
      position = beside + 1
      table.insert(queue, position, claim)
    else
      position = join(queue, claim, given_arrival)
    end
  end
  local claim = queue[position]
  claim.expires = expiry_text
  claim.asked = verb == 'await' and needed == 0 and number or '0'
  if sitting_out == 0 and (holds or admits(queue, position, left == '0' and agreed, writer)) then
    claim.token = token
    return sequence
  end
  sequence = sequence - 1
  local result = now - queue[1].expires
  if verb == 'try' then
    table.remove(queue, position)
    -- The readers behind a writer that gives up need not wait any longer.
    queue.must_wake = queue.must_wake or (queue[position] and queue[position].mode == 'r')
  end
  return result
end

-- Carries out a command that concerns a claim already in the queue. Returns 1 if that claim held.
local function update_claim(verb, key, id, number)
  local stored = not queues[key] and redis.call('GET', key)
  if verb == 'release' and stored and string.match(stored, '^(%S+) %S+ [1-9][^\n]*\n$') == id then
    return redis.call('DEL', key)
  end
  local queue = load(key, stored or '')
  local position, holds = find(queue, id)
  local claim = queue[position or 0]
  -- A give-back names the grant by its token, so that one which arrives late cannot undo a later
  -- grant. Nor may it undo a grant that was renewed, since the client has counted that towards a
  -- quorum.
  local is_given_back = holds and claim.token == number and claim.asked ~= RENEWED
  if (verb == 'release' and claim) or (verb == 'drop' and is_given_back) then
    table.remove(queue, position)
    queue.must_wake = true
  elseif verb == 'renew' and holds then
    claim.expires, claim.asked = expiry_text, RENEWED
  elseif verb == 'raise' and holds then
    sequence = math.max(sequence, number)
    -- The token is never lowered, or a late give-back of an earlier grant could match it.
    claim.token = tonumber(number) > tonumber(claim.token) and number or claim.token
  elseif verb == 'yield' and is_given_back then
    claim.token = '0'
    join(queue, table.remove(queue, position), true)
    wake_next(queue, claim)
  end
  return holds and 1 or 0
end

-- Returns one more than the arrivals that a latch still needs. An open one keeps only its mode.
local function count_arrivals(verb, key, mode, id, keep_millis, latch_key)
  local agreed, left = unpack(redis.call('HMGET', latch_key, 'mode', 'left'))
  if agreed and agreed ~= mode then
    return -DISAGREEMENT - count_of(agreed)
  end
  left = tonumber(left) or count_of(mode)
  if verb == 'arrive' then
    local opens = false
    if left > 0 then
      left = left - redis.call('HSET', latch_key, id, '')
      opens = left == 0
    end
    if opens then
      redis.call('DEL', latch_key)
    end
    -- A repeated arrival writes too, or the replicas' acknowledgement would prove nothing.
    redis.call('HSET', latch_key, 'mode', mode, 'left', left)
    if opens then
      redis.call('PEXPIRE', latch_key, keep_millis)
      local queue = load(key)
      queue.must_wake, queue.open_latch = true, mode
    end
  end
  return left + 1
end

local results = {now, 0, 0, 0}
local commands = #ARGV - SETTINGS
local last_key = commands + 1
if commands == 0 then
  check_epoch()
end
for i = 1, commands do
  local verb, mode, id, number, sponsor = string.match(ARGV[SETTINGS + i], '^(%S+) (%S+) (%S+) (%d+) ?(%S*)$')
  local key, latch_key = KEYS[i + 1], nil
  if mode ~= 'x' and string.sub(mode, 1, 1) == 'l' then
    last_key = last_key + 1
    latch_key = KEYS[last_key]
  end
  if verb == 'await' or verb == 'queue' or verb == 'try' then
    results[i + 4] = (may_grant() or attached >= needed) and acquire(verb, key, mode, id, number, sponsor, latch_key) or 0
  elseif verb == 'release' or verb == 'yield' or verb == 'drop' then
    results[i + 4] = update_claim(verb, key, id, number)
  else
    -- These need the replicas' acknowledgement too. may_grant() finds out how many, for the reply.
    may_grant()
    results[i + 4] = (verb == 'arrive' or verb == 'count') and count_arrivals(verb, key, mode, id, number, latch_key)
      or update_claim(verb, key, id, number)
  end
end
for key, queue in pairs(queues) do
  if queue.must_wake then
    wake_next(queue)
  end
  save(key, queue)
end
if sequence ~= stored_sequence and attached >= needed then
  redis.call('HSET', KEYS[1], 'sequence', string.format('%d', sequence))
end
-- Messages go out last, so that nobody hears of a grant that a full server then refuses to write. If
-- an ACL forbids PUBLISH, waiters find the lock by polling.
for _, message in ipairs(messages) do
  redis.pcall('PUBLISH', wake_channel .. string.match(message, '^%x+'), message)
end
results[2], results[3], results[4] = needed, attached, sitting_out
return results
