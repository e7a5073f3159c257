grant usage on schema ${schema} to <role>;
grant select, insert, update, delete on ${schema}.locktrial_claim, ${schema}.locktrial_epoch,
  ${schema}.locktrial_latch, ${schema}.locktrial_arrival, ${schema}.locktrial_client to <role>;
grant usage on sequence ${schema}.locktrial_sequence to <role>;
grant execute on routine ${schema}.locktrial_format, ${schema}.locktrial_run, ${schema}.locktrial_current_epoch,
  ${schema}.locktrial_admits, ${schema}.locktrial_admit, ${schema}.locktrial_call_next, ${schema}.locktrial_tally,
  ${schema}.locktrial_batch, ${schema}.locktrial_apply, ${schema}.locktrial_check_in to <role>;
