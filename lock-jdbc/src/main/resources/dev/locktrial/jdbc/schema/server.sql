-- Tells this database, in this run of its server, from any other. It needs no schema.
select (extract(epoch from pg_postmaster_start_time()) * 1000000)::bigint + oid::bigint
from pg_catalog.pg_database where datname = current_database()
