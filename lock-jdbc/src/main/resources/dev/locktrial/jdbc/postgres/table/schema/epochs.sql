-- An epoch is a time in which this database cannot have forgotten a grant. Each begins with a sit-out,
-- however long the server has been up, because another may have answered at its address a moment ago.
--
--   What can forget a grant                           How it shows
--   a crash, a promotion, a new or logical replica    the unlogged row is missing
--   a restart, as from a copy of the data folder      the server's start time differs
--   a copied database, a new or truncated table       the table's file differs
--   rows loaded from a dump                           another transaction wrote the row, or there are two
--   a sequence set from a dump, after the rows        it is behind the number that the epoch drew first

create or replace function ${schema}.locktrial_run() returns text language sql stable as $$
  select (date_part('epoch', pg_postmaster_start_time()) * 1000000)::bigint::text || ' '
         || pg_relation_filepath('${schema}.locktrial_claim')
$$;

-- Returns the epoch. It begins a new one if there is none, or if that began before the given time.
create or replace function ${schema}.locktrial_current_epoch(
  not_before timestamptz, out began timestamptz, out base bigint, out drawn bigint)
language plpgsql as $$
declare
  goes_on boolean;
begin
  -- Nobody can now truncate or replace the table between this look at its file and the commit.
  lock table ${schema}.locktrial_claim in row exclusive mode;
  -- The second attempt has the advisory lock, in case another session has just begun an epoch.
  for attempt in 1 .. 2 loop
    begin
      select since, token_base, first_drawn,
             xmin = written_by and run = ${schema}.locktrial_run() and since >= not_before
               and first_drawn <= pg_sequence_last_value('${schema}.locktrial_sequence')
      into strict began, base, drawn, goes_on from ${schema}.locktrial_epoch;
    exception when no_data_found or too_many_rows then
      goes_on := false;
    end;
    if goes_on then
      return;
    end if;
    perform pg_advisory_xact_lock(1280001600, 1);
  end loop;

  -- A restore adds the primary key last, after it has set the sequence back.
  if to_regclass('${schema}.locktrial_claim_pkey') is null then
    raise 'the table locktrial_claim has no primary key, as in the middle of a restore';
  end if;
  began := clock_timestamp();
  drawn := nextval('${schema}.locktrial_sequence');
  -- Fewer than a million numbers are drawn in a second, so the clock is ahead of any lost token. What
  -- is stored counts too, in case this clock is behind the last one.
  base := 1 + greatest(
    (extract(epoch from began) * 1000000)::bigint - drawn,
    (select max(token) - drawn from ${schema}.locktrial_claim),
    (select max(token_base) from ${schema}.locktrial_epoch),
    (select max(epoch) from ${schema}.locktrial_client));
  delete from ${schema}.locktrial_epoch where true;
  insert into ${schema}.locktrial_epoch (since, token_base, first_drawn, run, written_by, began_empty)
  values (began, base, drawn, ${schema}.locktrial_run(), (txid_current() % 4294967296)::text::xid,
          not exists (select from ${schema}.locktrial_client));
  with earlier as (delete from ${schema}.locktrial_client where true returning *)
  insert into ${schema}.locktrial_client
  select base, lease_ms, sit_out_ms, max(expires_at) from earlier group by lease_ms, sit_out_ms;
end $$;

-- Records that a client is in use, and reports on the others. If another server has answered that
-- client, last_elsewhere_ms says how long ago, and otherwise it is -1.
create or replace procedure ${schema}.locktrial_check_in(
  own_lease_ms bigint, own_sit_out_ms bigint, keep_ms bigint, last_elsewhere_ms bigint, patience_ms bigint,
  inout longest_lease_ms bigint, inout longest_short_sit_out_ms bigint, inout first_sit_out_ms bigint)
language plpgsql as $$
declare
  present record;
  moment timestamptz;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    commit;
    set transaction isolation level read committed;
  end if;
  -- The record is soon written again, so it need not wait for a disk or a standby.
  perform set_config('lock_timeout', patience_ms::text, true), set_config('synchronous_commit', 'off', true),
          set_config('client_min_messages', 'warning', true);
  lock table ${schema}.locktrial_claim in row exclusive mode;
  perform pg_advisory_xact_lock(1280001600, 1);
  moment := clock_timestamp();

  -- If this server's sit-out began while the other one still answered, the other's last grants may
  -- outlast it, so a new epoch begins.
  present := ${schema}.locktrial_current_epoch(
    case when last_elsewhere_ms < 0 then '-infinity' else moment - last_elsewhere_ms * interval '1 ms' end);
  -- Such rows come by logical replication, from a database that has been granting in place of this one.
  if exists (select from ${schema}.locktrial_client where epoch <> present.base) then
    present := ${schema}.locktrial_current_epoch('infinity');
  end if;

  delete from ${schema}.locktrial_client where expires_at <= moment;
  insert into ${schema}.locktrial_client
  values (present.base, own_lease_ms, own_sit_out_ms, moment + keep_ms * interval '1 ms')
  on conflict (epoch, lease_ms, sit_out_ms) do update set expires_at = excluded.expires_at;

  select max(lease_ms), max(sit_out_ms) filter (where sit_out_ms < own_lease_ms)
  into longest_lease_ms, longest_short_sit_out_ms from ${schema}.locktrial_client;
  select greatest(0, own_sit_out_ms + ceil(extract(epoch from since - clock_timestamp()) * 1000))
  into first_sit_out_ms from ${schema}.locktrial_epoch where began_empty;
  commit;
end $$;
