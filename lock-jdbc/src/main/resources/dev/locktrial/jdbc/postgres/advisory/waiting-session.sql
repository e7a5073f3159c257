-- Prepares a session that will wait for advisory locks. The engine ends waits, not the server.
do $$
begin
  if pg_is_in_recovery() then
    raise exception 'the server is a standby, and locks need the primary';
  end if;
  set statement_timeout = 0;
  set lock_timeout = 0;
end $$
