-- What decides whether locks survive. Any role sees that a standby is there, but not its state.
select current_setting('fsync') = 'on',
       current_setting('synchronous_commit'),
       current_setting('synchronous_standby_names'),
       count(*),
       count(*) filter (where sync_state not in ('sync', 'quorum')),
       count(*) filter (where sync_state is null),
       current_setting('server_version_num')::integer,
       exists (select from pg_replication_slots where slot_type = 'physical' and not temporary)
from pg_stat_replication standby
where standby.state is distinct from 'backup'
  and not exists (select from pg_replication_slots where active_pid = standby.pid and slot_type = 'logical')
