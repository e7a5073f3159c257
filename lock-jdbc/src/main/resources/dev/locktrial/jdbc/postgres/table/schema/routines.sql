-- The admission rule. It assumes nothing about the queue, in which a holder can stand behind a waiter.
-- Waiters before the given place go first. The sponsor, which is the write claim that is being
-- downgraded, does not count. An expired claim counts until it is deleted, because it would be valid
-- again on a server with a slower clock.
create or replace function ${schema}.locktrial_admits(
  lock_key text, claim text, claim_mode text, sponsor text, place bigint, moment timestamptz) returns boolean
language plpgsql as $$
begin
  if claim_mode like 'l%' then
    return exists (select from ${schema}.locktrial_latch
                   where key = lock_key and mode = claim_mode and remaining = 0 and expires_at > moment);
  end if;
  return (
    select count(*) filter (where mode <> claim_mode) = 0
           and (claim_mode = 'r' or count(*) < coalesce(nullif(substr(claim_mode, 2), '')::integer, 1))
    from ${schema}.locktrial_claim
    where key = lock_key and id <> claim and id <> sponsor and (token is not null or position < place));
end $$;

-- Wakes each waiter whose turn has come. If it can, it grants the lock to that waiter at once, which
-- saves a commit. With a synchronous standby it cannot, because the waiter would not see whether the
-- commit's wait for that standby was cancelled. The column "stamp" holds the client's mark of when the
-- waiter last asked, or 0 if it may not be granted in this way.
create or replace function ${schema}.locktrial_call_next(
  lock_key text, moment timestamptz, base bigint, may_grant boolean) returns boolean
language plpgsql as $$
declare
  next record;
  message text;
  ignored boolean;
begin
  for next in select id, mode, position, token, stamp from ${schema}.locktrial_claim
              where key = lock_key and expires_at > moment order by position loop
    if next.token is null then
      exit when not ${schema}.locktrial_admits(lock_key, next.id, next.mode, '', next.position, moment);
      message := null;
      if may_grant and next.stamp > 0 and current_setting('synchronous_standby_names') = '' then
        update ${schema}.locktrial_claim set token = base + nextval('${schema}.locktrial_sequence')
        where key = lock_key and id = next.id
        returning concat_ws(' ', id, token, stamp) into message;
      end if;
      -- Notifying takes a server-wide lock through the commit, so it is done only for a waiter.
      ignored := pg_notify('locktrial_' || split_part(next.id, '-', 1), coalesce(message, next.id)) is null;
    end if;
    exit when next.mode = 'x';
  end loop;
  return true;
end $$;

-- Grants a claim or keeps it in the queue. It returns the token, or minus the milliseconds until the
-- first claim in the queue expires, or minus 10^12 and the count of a semaphore or latch that
-- disagrees. During a sit-out it grants nothing, but keeps waiters in order.
create or replace function ${schema}.locktrial_admit(
  lock_key text, claim text, claim_mode text, sponsor text, claim_stamp bigint, stays boolean,
  moment timestamptz, term interval, base bigint, may_grant boolean) returns bigint
language plpgsql as $$
declare
  queue record;
  agreed text;
  place bigint;
  admitted boolean;
  drawn bigint := nextval('${schema}.locktrial_sequence');
begin
  loop
    select min(position) filter (where id = claim) as own,
           min(position) filter (where id = sponsor and token is not null) as sponsored,
           bool_or(id = claim and token is not null) as holds,
           min(position) as first, max(position) as last, min(mode) as mode, min(expires_at) as expires_at
    into queue from ${schema}.locktrial_claim where key = lock_key;
    exit when (queue.expires_at <= moment) is not true;
    delete from ${schema}.locktrial_claim where key = lock_key and expires_at <= moment;
  end loop;
  if claim_mode like 'l%' then
    select mode into agreed from ${schema}.locktrial_latch where key = lock_key and expires_at > moment;
  elsif claim_mode like 'p%' then
    agreed := queue.mode;
  end if;
  if agreed <> claim_mode then
    return -1000000000000 - substr(agreed, 2)::integer;
  end if;

  -- A newcomer goes behind every row, because on a logical replica rows can be ahead of the sequence.
  place := coalesce(queue.own, queue.sponsored, greatest(drawn, queue.last + 1));
  if not may_grant then
    admitted := false;
  elsif queue.holds or queue.sponsored is not null then
    -- It has had its turn already, so only holders can keep it out.
    admitted := ${schema}.locktrial_admits(
      lock_key, claim, claim_mode, case when queue.sponsored is null then '' else sponsor end, null, moment);
  elsif claim_mode = 'x' and queue.first < place then
    admitted := false;
  else
    admitted := ${schema}.locktrial_admits(lock_key, claim, claim_mode, '', place, moment);
  end if;
  if queue.holds and not admitted then
    null; -- It keeps its grant: this may be a late copy of its first request.
  elsif admitted or stays then
    -- The sweep takes no key's lock, so it may remove a row just as it is admitted. That row must
    -- come back in its place, or the next in the queue would be admitted too.
    insert into ${schema}.locktrial_claim
    values (lock_key, claim, claim_mode, place, case when admitted then base + drawn end,
            claim_stamp, moment, moment + term)
    on conflict (key, id) do update
    set position = place, token = excluded.token, stamp = excluded.stamp, expires_at = excluded.expires_at;
  elsif queue.own is not null then
    delete from ${schema}.locktrial_claim where key = lock_key and id = claim;
    -- The readers behind a writer that gives up need not wait any longer.
    if claim_mode = 'x' and lock_key like '%#rw' then
      perform ${schema}.locktrial_call_next(lock_key, moment, base, false);
    end if;
  end if;
  return case when admitted then base + drawn
              else -ceil(extract(epoch from coalesce(queue.expires_at - moment, term)) * 1000) end;
end $$;

-- Returns one more than the arrivals that a latch still needs, or a disagreement as above.
create or replace function ${schema}.locktrial_tally(
  lock_key text, claim text, claim_mode text, arrives boolean, keep interval, moment timestamptz)
returns bigint language plpgsql as $$
declare
  agreed text;
  needed integer;
begin
  select mode, remaining into agreed, needed from ${schema}.locktrial_latch
  where key = lock_key and expires_at > moment;
  if agreed <> claim_mode then
    return -1000000000000 - substr(agreed, 2)::integer;
  end if;
  needed := coalesce(needed, substr(claim_mode, 2)::integer);
  if arrives and needed = 0 then
    -- A repeated arrival writes too, so that its commit waits for a synchronous standby.
    update ${schema}.locktrial_latch set remaining = 0 where key = lock_key;
  elsif arrives then
    insert into ${schema}.locktrial_arrival values (lock_key, claim) on conflict do nothing;
    needed := needed - found::integer;
    insert into ${schema}.locktrial_latch
    values (lock_key, claim_mode, needed, case when needed = 0 then moment + keep else 'infinity' end)
    on conflict (key) do update
    set mode = excluded.mode, remaining = excluded.remaining, expires_at = excluded.expires_at;
    if needed = 0 then
      delete from ${schema}.locktrial_arrival where key = lock_key;
    end if;
  end if;
  return needed + 1;
end $$;

-- Carries out a batch. A mode may be followed by a space and a sponsor. Each of "stamps" is the mark
-- of when a claim asked or, for an arrival, for how many milliseconds to keep its latch. The planner
-- settings keep every plan on the index, however small the table was when the plan was made. Index
-- scans also clear the dead entries that short holds leave behind.
create or replace function ${schema}.locktrial_batch(
  term interval, sit_out interval, verbs text[], keys text[], ids text[], modes text[], stamps bigint[],
  out sitting_out_ms bigint, out results bigint[])
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off
set enable_mergejoin = off set plan_cache_mode = force_generic_plan set jit = off
as $$
declare
  moment timestamptz;
  epoch record;
  base bigint;
  awaited text[];
  lock_key text;
  result bigint;
  drawn bigint;
  has_others boolean;
  ignored boolean;
begin
  -- Locks are taken in one order, so batches never deadlock.
  if cardinality(keys) = 1 then
    ignored := pg_advisory_xact_lock(1280001602, hashtext(keys[1])) is null;
  else
    perform pg_advisory_xact_lock(1280001602, hash)
    from (select distinct hashtext(key) as hash from unnest(keys) key order by 1) hashes;
  end if;
  epoch := ${schema}.locktrial_current_epoch('-infinity');
  moment := clock_timestamp();

  base := epoch.base;
  if sit_out > '0' and epoch.began + sit_out > moment then
    sitting_out_ms := ceil(extract(epoch from epoch.began + sit_out - moment) * 1000);
  end if;

  -- A statement for each request. One for the whole batch takes longer to start than these to run.
  for i in 1 .. cardinality(verbs) loop
    lock_key := keys[i];
    case verbs[i]
    when 'RELEASE' then
      delete from ${schema}.locktrial_claim gone where key = lock_key and id = ids[i]
      returning (token is not null and expires_at > moment)::integer,
                exists (select from ${schema}.locktrial_claim where key = lock_key and id <> gone.id)
      into result, has_others;
      if has_others and (lock_key = any (awaited)) is not true then
        awaited := awaited || lock_key;
      end if;
    when 'QUEUE', 'TRY' then
      result := null;
      -- Most locks have no row, and so nothing to decide.
      if sitting_out_ms is null and modes[i] = 'x' then
        drawn := nextval('${schema}.locktrial_sequence');
        insert into ${schema}.locktrial_claim
        select lock_key, ids[i], 'x', drawn, base + drawn, 0, moment, moment + term
        where not exists (select from ${schema}.locktrial_claim where key = lock_key)
        returning token into result;
      end if;
      if result is null then
        result := ${schema}.locktrial_admit(
          lock_key, ids[i], split_part(modes[i], ' ', 1), split_part(modes[i], ' ', 2), stamps[i],
          verbs[i] = 'QUEUE', moment, term, base, sitting_out_ms is null);
      end if;
    when 'RENEW' then
      update ${schema}.locktrial_claim set expires_at = moment + term
      where key = lock_key and id = ids[i] and token is not null and expires_at > moment;
      result := found::integer;
    else
      result := ${schema}.locktrial_tally(
        lock_key, ids[i], modes[i], verbs[i] = 'ARRIVE', stamps[i] * interval '1 ms', moment);
      if verbs[i] = 'ARRIVE' and result = 1 then
        awaited := awaited || lock_key;
      end if;
    end case;
    results[i] := coalesce(result, 0);
  end loop;

  if awaited is not null then
    foreach lock_key in array awaited loop
      ignored := ${schema}.locktrial_call_next(lock_key, moment, base, sitting_out_ms is null);
    end loop;
  end if;

  if pg_sequence_last_value('${schema}.locktrial_sequence') < epoch.drawn then
    raise 'the sequence was set back during this batch, as by a restore';
  end if;

  -- Clears what crashed clients left on names that nobody asks for again, and old latches.
  if cardinality(verbs) = 0 or random() < 0.002 then
    delete from ${schema}.locktrial_claim where ctid = any (array(
      select ctid from ${schema}.locktrial_claim where expires_at <= moment
      limit 5000 for update skip locked));
    delete from ${schema}.locktrial_latch where ctid = any (array(
      select ctid from ${schema}.locktrial_latch where expires_at <= moment
      limit 5000 for update skip locked));
  end if;
end $$;

-- The entry point. It commits by itself, so no client can stall while the batch holds its locks.
create or replace procedure ${schema}.locktrial_apply(
  service text, term_ms bigint, sit_out_ms bigint, patience_ms bigint,
  verbs text[], keys text[], ids text[], modes text[], stamps bigint[],
  inout sitting_out_ms bigint, inout results bigint[])
language plpgsql as $$
declare
  result record;
  ignored text;
begin
  -- At a stricter level the batch would read a snapshot from before it had its locks.
  if current_setting('transaction_isolation') <> 'read committed' then
    commit;
    set transaction isolation level read committed;
  end if;
  -- A cancelled wait for a synchronous standby shows only as a warning, which must get through.
  ignored := set_config('client_min_messages', 'warning', true)
             || set_config('lock_timeout', patience_ms::text, true);
  -- A commit can hang on that standby. This stops a service's retries from filling the server
  -- with hung sessions.
  ignored := pg_advisory_xact_lock(1280001601, hashtext(service));
  result := ${schema}.locktrial_batch(
    term_ms * interval '1 ms', sit_out_ms * interval '1 ms', verbs, keys, ids, modes, stamps);
  sitting_out_ms := result.sitting_out_ms;
  results := result.results;
  -- Only places in the queue have changed. A waiter whose place is lost in a crash just asks again.
  if verbs <@ '{QUEUE,TRY}' and 0 >= all (results) then
    ignored := set_config('synchronous_commit', 'off', true);
  end if;
  -- A client that finds no revision here knows that an earlier schema has been restored. One that
  -- finds another server knows that a pooler has moved it.
  results := results || ${revision}::bigint || (
${server}  );
  commit;
end $$;
