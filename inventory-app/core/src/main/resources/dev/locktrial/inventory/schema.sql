-- IF NOT EXISTS alone fails when two instances start at once, so they take turns.
DO $$
BEGIN
  IF to_regclass('stock_order') IS NULL THEN
    PERFORM pg_advisory_xact_lock(hashtext('locktrial'), hashtext('stock'));
    CREATE TABLE IF NOT EXISTS stock (
      item        text PRIMARY KEY,
      plain       bigint NOT NULL,
      fenced      bigint NOT NULL,
      fence_token bigint,
      fence_nonce text
    );
    CREATE TABLE IF NOT EXISTS stock_order (
      item text,
      key  text,
      unit bigint NOT NULL,
      PRIMARY KEY (item, key)
    );
  END IF;
END
$$
