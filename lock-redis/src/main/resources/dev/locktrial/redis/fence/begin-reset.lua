-- The first step of a reset. Returns a description of the stamp that it will never have again once
-- it has changed. A late copy of this step disturbs no holder.
local stamp = KEYS[2]

local began = table.concat(redis.call('TIME'), '.')
redis.call('HSET', stamp, 'reset', began)
return began .. ' ' .. (redis.call('HGET', stamp, 'nonce') or '')
