-- The schema's revision, or 0 if it is missing. It is kept on the entry point, so that restoring an
-- earlier revision's dump over a later one puts it back too.
select coalesce(
  (select substring(obj_description(p.oid, 'pg_proc') from '^Locktrial revision ([0-9]+)$')::integer
   from pg_catalog.pg_proc p join pg_catalog.pg_namespace n on n.oid = p.pronamespace
   where n.nspname = '${name}' and p.proname = 'locktrial_apply'),
  (select count(*)::integer
   from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
   where n.nspname = '${name}' and c.relname = 'locktrial_claim'))
