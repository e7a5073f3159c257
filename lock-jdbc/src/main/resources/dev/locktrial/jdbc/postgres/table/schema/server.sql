-- Tells this database, in this run of its server, from any other. It needs no schema and reads no
-- table. The path of a catalog's file has the database's oid in it.
(date_part('epoch', pg_postmaster_start_time()) * 1000000)::bigint
  + hashtext(rtrim(pg_relation_filepath('pg_catalog.pg_class'), '0123456789'))
