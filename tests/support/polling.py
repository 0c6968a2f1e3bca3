import time

POLL_INTERVAL_S = 0.05


def wait_until(condition, timeout_s=90):
    """Return the first truthy result of `condition`."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"The condition is still false after {timeout_s} s."
        time.sleep(POLL_INTERVAL_S)
    return result


def wait_for_verdict(server, submission_id):
    path = f"submissions/{submission_id}?wait=done"
    return wait_until(lambda: server.api.call("GET", path)["result"])["verdict"]
