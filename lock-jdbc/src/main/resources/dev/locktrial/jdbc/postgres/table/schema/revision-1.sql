create function ${schema}.locktrial_format() returns integer language sql as 'select 1';

-- A lock is its claims in order of position. Those that hold have a token.
create table ${schema}.locktrial_claim (
  key        text collate "C" not null,
  id         text collate "C" not null,
  mode       text not null,
  position   bigint not null,
  token      bigint,
  stamp      bigint not null,
  arrived_at timestamptz not null,
  expires_at timestamptz not null,
  primary key (key, id)
);

-- A latch has a row from its first arrival, and expires only once it is open.
create table ${schema}.locktrial_latch (
  key        text collate "C" primary key,
  mode       text not null,
  remaining  integer not null,
  expires_at timestamptz not null default 'infinity'
);
create index on ${schema}.locktrial_latch (expires_at);

create table ${schema}.locktrial_arrival (
  key text collate "C" not null,
  id  text collate "C" not null,
  primary key (key, id)
);

create sequence ${schema}.locktrial_sequence cache 1;

-- Being unlogged, this row vanishes at a crash or a promotion: just when grants can be forgotten.
create unlogged table ${schema}.locktrial_epoch (
  only_row   boolean primary key default true check (only_row),
  since      timestamptz not null,
  token_base bigint not null
);
