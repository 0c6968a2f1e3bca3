"""Django's PostgreSQL backend, with SQLite's serialized transactions and tolerance of any text."""
