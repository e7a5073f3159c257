-- The first step of a reset. Returns a text that any later read, write or reset changes for good, so
-- that reset.lua can tell whether it is still current. A late copy of this step disturbs no holder.
local stamp = KEYS[2]

local began = table.concat(redis.call('TIME'), '.')
redis.call('HSET', stamp, 'reset', began)
return began .. ' ' .. (redis.call('HGET', stamp, 'nonce') or '')
