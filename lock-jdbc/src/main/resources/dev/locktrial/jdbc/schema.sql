-- Creates Locktrial's lease table. It is safe to run again, and from several sessions at once.
begin isolation level read committed;
select pg_advisory_xact_lock(1280001600, 0);

do $install$
begin
  if not exists (select from pg_catalog.pg_namespace where nspname = '${name}') then
    create schema ${schema};
  end if;
  if exists (select from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
             where n.nspname = '${name}' and c.relname = 'locktrial_claim') then
    return;
  end if;

  create function ${schema}.locktrial_format() returns integer language sql as 'select 1';

  -- A lock is its claims in order of position. The first may hold, and then it has a token.
  create table ${schema}.locktrial_claim (
    key        text collate "C" not null,
    id         text collate "C" not null,
    mode       text not null,
    position   bigint not null,
    token      bigint,
    arrived_at timestamptz not null,
    expires_at timestamptz not null,
    primary key (key, id)
  );

  create sequence ${schema}.locktrial_sequence cache 1;

  -- Being unlogged, this row vanishes at a crash or a promotion: just when grants can be forgotten.
  create unlogged table ${schema}.locktrial_epoch (
    only_row   boolean primary key default true check (only_row),
    since      timestamptz not null,
    token_base bigint not null
  );

  -- Fewer than a million numbers are drawn in a second, so the clock is ahead of any lost token.
  create function ${schema}.locktrial_begin_epoch(since timestamptz) returns void language sql as $$
    insert into ${schema}.locktrial_epoch (since, token_base)
    values ($1, (extract(epoch from clock_timestamp()) * 1000000)::bigint
                - nextval('${schema}.locktrial_sequence'))
    on conflict do nothing
  $$;

  -- Carries out a batch. The planner settings keep every plan on the index however small the table
  -- was when it was made; index scans also clear the dead entries that short holds leave behind.
  create function ${schema}.locktrial_batch(
    service text, term interval, sit_out interval, verbs text[], keys text[], ids text[], modes text[],
    out sitting_out_ms bigint, out held_ids text[], out admissions bigint[])
  language plpgsql
  set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off
  set enable_mergejoin = off set plan_cache_mode = force_generic_plan set jit = off
  as $$
  declare
    moment timestamptz;
    began timestamptz;
    base bigint;
  begin
    -- A commit can hang on a synchronous standby. The service's lock then stops its retries from
    -- filling the server with hung sessions. The others are taken in one order, so never deadlock.
    perform pg_advisory_xact_lock(1280001601, hashtext(service));
    perform pg_advisory_xact_lock(1280001602, hash)
    from (select distinct hashtext(key) as hash from unnest(keys) key order by 1) hashes;
    moment := clock_timestamp();
    sitting_out_ms := 0;
    held_ids := '{}';
    admissions := '{}';

    if 'RELEASE' = any (verbs) then
      with gone as (
        delete from ${schema}.locktrial_claim c
        using unnest(verbs, keys, ids) r (verb, key, id)
        where r.verb = 'RELEASE' and c.key = r.key and c.id = r.id
        returning c.id, c.token is not null and c.expires_at > moment as held)
      select coalesce(array_agg(id), '{}') into held_ids from gone where held;

      -- Notifying takes a server-wide lock through the commit, so it is done only for a waiter.
      perform pg_notify('locktrial_' || split_part(first.id, '-', 1), first.id)
      from unnest(verbs, keys) r (verb, key),
           lateral (select c.id, c.token from ${schema}.locktrial_claim c
                    where c.key = r.key and c.expires_at > moment order by c.position limit 1) first
      where r.verb = 'RELEASE' and first.token is null;
    end if;

    if 'RENEW' = any (verbs) then
      with renewed as (
        update ${schema}.locktrial_claim c set expires_at = moment + term
        from unnest(verbs, keys, ids) r (verb, key, id)
        where r.verb = 'RENEW' and c.key = r.key and c.id = r.id
          and c.token is not null and c.expires_at > moment
        returning c.id)
      select held_ids || array_agg(id) into held_ids from renewed;
    end if;

    if verbs && array['QUEUE', 'TRY'] or cardinality(verbs) = 0 then
      select since, token_base into began, base from ${schema}.locktrial_epoch where only_row;
      if not found then
        perform ${schema}.locktrial_begin_epoch(moment);
        select since, token_base into strict began, base from ${schema}.locktrial_epoch;
      end if;
      if sit_out > '0' and began + sit_out > moment then
        sitting_out_ms := ceil(extract(epoch from began + sit_out - moment) * 1000);
        return;
      end if;

      delete from ${schema}.locktrial_claim c where c.key = any (keys) and c.expires_at <= moment;

      -- An admission is the token, or minus the milliseconds until the claim in front expires.
      with asked as materialized (
        select r.*, nextval('${schema}.locktrial_sequence') as drawn, first.expires_at as blocked_until,
               case when first.id = r.id then first.position end as kept_position,
               coalesce(first.id = r.id, row_number() over (partition by r.key order by r.n) = 1) as admitted
        from unnest(verbs, keys, ids, modes) with ordinality r (verb, key, id, mode, n)
        left join lateral (select c.id, c.position, c.expires_at from ${schema}.locktrial_claim c
                           where c.key = r.key order by c.position limit 1) first on true
        where r.verb in ('QUEUE', 'TRY')),
      -- The sweep below takes no key's lock, so it may remove a first row just as it is admitted.
      -- That row must come back in first place, or the next in line would be admitted too.
      staying as (
        insert into ${schema}.locktrial_claim (key, id, mode, position, token, arrived_at, expires_at)
        select key, id, mode, coalesce(kept_position, drawn), case when admitted then base + drawn end,
               moment, moment + term
        from asked where admitted or verb = 'QUEUE'
        on conflict (key, id) do update set token = excluded.token, expires_at = excluded.expires_at),
      leaving as (
        delete from ${schema}.locktrial_claim c using asked a
        where not a.admitted and a.verb = 'TRY' and c.key = a.key and c.id = a.id)
      select coalesce(array_agg(
               case when admitted then base + drawn
                    else -ceil(extract(epoch from coalesce(blocked_until, moment) - moment) * 1000)::bigint
               end order by n), '{}')
      into admissions from asked;
    end if;

    -- Clears what crashed clients left on names that nobody asks for again.
    if cardinality(verbs) = 0 or random() < 0.002 then
      delete from ${schema}.locktrial_claim where ctid = any (array(
        select ctid from ${schema}.locktrial_claim where expires_at <= moment
        limit 5000 for update skip locked));
    end if;
  end $$;

  -- The entry point. It commits by itself, so no client can stall while the batch holds its locks.
  create procedure ${schema}.locktrial_apply(
    service text, term_ms bigint, sit_out_ms bigint, patience_ms bigint,
    verbs text[], keys text[], ids text[], modes text[],
    inout sitting_out_ms bigint, inout held_ids text[], inout admissions bigint[])
  language plpgsql as $$
  declare
    setting text;
  begin
    -- At a stricter level the batch would read a snapshot from before it had its locks.
    if current_setting('transaction_isolation') <> 'read committed' then
      commit;
      set transaction isolation level read committed;
    end if;
    -- A cancelled wait for a synchronous standby shows only as a warning, which must get through.
    setting := set_config('client_min_messages', 'warning', true);
    setting := set_config('lock_timeout', patience_ms::text, true);
    select * into sitting_out_ms, held_ids, admissions
    from ${schema}.locktrial_batch(service, term_ms * interval '1 ms', sit_out_ms * interval '1 ms',
                                   verbs, keys, ids, modes);
    commit;
  end $$;

  -- On the first timeline no failover has ever happened, so no earlier table can have been lost.
  begin
    if pg_walfile_name(pg_current_wal_lsn()) like '00000001%' then
      perform ${schema}.locktrial_begin_epoch('-infinity');
    end if;
  exception when others then
    null; -- Some hosted servers do not tell. The first use then sits out once.
  end;
end $install$;
