-- With no key, a dump that is loaded over the live row adds a second one, which ends the epoch.
alter table ${schema}.locktrial_epoch
  drop constraint if exists locktrial_epoch_pkey,
  add column if not exists first_drawn bigint,
  add column if not exists run text,
  add column if not exists written_by xid,
  add column if not exists began_empty boolean;

-- A row for each pair of settings that is in use. An epoch is known by its token_base.
create table if not exists ${schema}.locktrial_client (
  epoch      bigint not null,
  lease_ms   bigint not null,
  sit_out_ms bigint not null,
  expires_at timestamptz not null,
  primary key (epoch, lease_ms, sit_out_ms)
);

drop function if exists ${schema}.locktrial_begin_epoch(timestamptz);
drop function if exists ${schema}.locktrial_admits(text, text, bigint, timestamptz);
