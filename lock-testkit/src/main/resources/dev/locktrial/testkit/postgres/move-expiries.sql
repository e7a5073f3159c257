-- Moves every timestamp in users' tables back, and returns how many there were.
create function pg_temp.move_expiries(jump_ms bigint) returns bigint language plpgsql as $$
declare
  stamp record;
  changed bigint;
  moved bigint := 0;
begin
  for stamp in
    select table_schema, table_name, column_name
    from information_schema.columns join information_schema.tables using (table_schema, table_name)
    where data_type like 'timestamp%' and table_type = 'BASE TABLE'
      and table_schema not in ('pg_catalog', 'information_schema')
      -- Rewriting this row would look like a restore and start a sit-out, which no jump of a clock does.
      and table_name <> 'locktrial_epoch'
  loop
    execute format('update %I.%I set %3$I = %3$I - $1',
                   stamp.table_schema, stamp.table_name, stamp.column_name)
    using jump_ms * interval '1 ms';
    get diagnostics changed = row_count;
    moved := moved + changed;
  end loop;
  return moved;
end $$
