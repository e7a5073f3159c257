-- Creates Locktrial's schema, or upgrades it to revision ${revision}. It is safe to run again, from
-- several sessions at once, and while locks are in use.
begin isolation level read committed;
select pg_advisory_xact_lock(1280001600, 0);
-- Renewals queue behind a change to a table, so one that must wait, as for a dump, gives up instead.
set local lock_timeout = '1s';

do $install$
declare
  installed integer := (
${installed}  );
  user_role text;
begin
if installed >= ${revision} then
  return;
end if;
if not exists (select from pg_catalog.pg_namespace where nspname = '${name}') then
  create schema ${schema};
end if;

${steps}
comment on procedure ${schema}.locktrial_apply is 'Locktrial revision ${revision}';

-- Whoever could take locks before can use the new objects.
for user_role in
  select case grantee when 0 then 'public' else grantee::regrole::text end
  from pg_catalog.pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
  where oid = '${schema}.locktrial_claim'::regclass and privilege_type = 'INSERT'
loop
  execute replace($grants$
${grants}$grants$, '<role>', user_role);
end loop;
end $install$;
