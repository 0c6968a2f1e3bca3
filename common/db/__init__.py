"""Database helpers: batched writes, leases, search keys and the PostgreSQL backend."""
