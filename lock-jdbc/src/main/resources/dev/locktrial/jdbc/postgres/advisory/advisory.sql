-- Takes, drops or confirms advisory locks, in order. A result is the server's clock in
-- microseconds, read under the lock, or 0. While the session holds a lock, the server ends it after
-- one term of silence: that is what frees the lock of a frozen or vanished client.
with done as materialized (
  select n, verb,
         case when verb = 'keep'
                or case verb when 'take' then pg_try_advisory_lock(key)
                             when 'drop' then pg_advisory_unlock(key) end
              then (extract(epoch from clock_timestamp()) * 1000000)::bigint
              else 0
         end as result
  from unnest(?::text[], ?::bigint[]) with ordinality asked (verb, key, n))
select coalesce(array_agg(result order by n), '{}'),
       set_config('idle_session_timeout',
                  case when ? or bool_or(verb = 'take' and result > 0) then ?::text else '0' end,
                  false)
from done
