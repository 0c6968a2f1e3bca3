from judging.backends.package_cache import delete_unused_entries
from judging.services.queue import fail_unsupported_judgements
from judging.services.submissions import delete_expired_test_runs


def run_worker_cleanup() -> None:
    """Run three cleanup steps as one periodic job, so that they share a database connection."""
    delete_unused_entries()
    fail_unsupported_judgements()
    delete_expired_test_runs()
