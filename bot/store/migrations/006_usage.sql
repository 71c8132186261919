-- The bytes that each user has in each table. `quota.py` keeps it current, and can recount it.
CREATE TABLE usage (
    owner TEXT NOT NULL,
    table_name TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    PRIMARY KEY (owner, table_name)
) STRICT, WITHOUT ROWID;
