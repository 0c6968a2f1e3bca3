"""Limits that the host also needs. It is the only supervisor module that the host can import."""

# RLIMIT_AS. It is high because runtimes and thread stacks reserve far more than they use.
MAX_ADDRESS_SPACE_BYTES = 32 << 30
