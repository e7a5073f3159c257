-- The sessions that hold or wait for any 64-bit advisory lock of this database, or the given one.
select key, granted,
       concat_ws(' ', host(client_addr), nullif(application_name, ''), '(session ' || pid || ')'),
       coalesce((extract(epoch from waitstart) * 1000)::bigint, 0)
from pg_locks
left join pg_stat_activity using (pid)
cross join lateral (select (classid::bigint << 32) | objid::bigint as key) number
where locktype = 'advisory' and objsubid = 1
  and database = (select oid from pg_database where datname = current_database())
  and (? or key = ?)
order by key, waitstart
