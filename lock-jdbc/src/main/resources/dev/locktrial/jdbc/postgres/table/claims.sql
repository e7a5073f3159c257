-- The live claims on every lock, or on those with the given keys, in order.
select key, mode, id, (extract(epoch from arrived_at) * 1000)::bigint, coalesce(token, 0)
from ${schema}.locktrial_claim
where expires_at > clock_timestamp() and (? or key = any (?::text[]))
order by key, position
