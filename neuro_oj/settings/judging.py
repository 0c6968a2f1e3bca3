"""Rate limits for submissions, and the resources of a worker."""

import os

from common.environment import ensure_data_directory, get_env_int, get_env_list

SUBMISSIONS_PER_MINUTE = get_env_int("NOJ_SUBMISSIONS_PER_MINUTE", 12)
RUNS_PER_MINUTE = get_env_int("NOJ_RUNS_PER_MINUTE", 30)
JUDGE_SLOTS = get_env_int("NOJ_JUDGE_SLOTS", 0) or max(1, (os.cpu_count() or 1) - 1)
JUDGE_LANGUAGES = get_env_list("NOJ_LANGUAGES")
LEASE_SECONDS = get_env_int("NOJ_LEASE_SECONDS", 0) or 10
CACHE_DIR = ensure_data_directory("cache")
CACHE_BYTES = get_env_int("NOJ_CACHE_MB", 10_240) * 2**20
