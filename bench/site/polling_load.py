"""Simulate polling browsers, in a separate process so that they do not delay the timer."""

import asyncio
import multiprocessing
import resource
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from bench.errors import BenchError


class Poller(NamedTuple):
    """The request that a page's script repeats."""

    path: str
    cookie: str
    interval_s: float  # the minimum time from one request to the next
    is_refresh: bool = False


class ResponseCounters:
    def __init__(self, context: Any) -> None:
        self.successes, self.failures = context.Value("i", 0), context.Value("i", 0)


@contextmanager
def run_pollers(
    base_url: str, pollers: Sequence[Poller], *, ramp_up_s: float
) -> Iterator[ResponseCounters]:
    """Yield after `ramp_up_s`, when all `pollers` have started."""
    context = multiprocessing.get_context("fork")
    counters = ResponseCounters(context)
    process = context.Process(target=_run_event_loop, args=(base_url, pollers, ramp_up_s, counters))
    process.start()
    try:
        time.sleep(ramp_up_s)
        yield counters
        if counters.failures.value or not process.is_alive():
            raise BenchError(f"{counters.failures.value} requests of waiting browsers failed.")
    finally:
        process.kill()
        process.join()


def _run_event_loop(
    base_url: str, pollers: Sequence[Poller], ramp_up_s: float, counters: ResponseCounters
) -> None:
    max_open_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_open_files, max_open_files))

    async def poll_forever(index: int, poller: Poller) -> None:
        await asyncio.sleep(ramp_up_s * index / len(pollers))
        while True:
            started_at = time.monotonic()
            (
                counters.successes if await _send_request(base_url, poller) else counters.failures
            ).value += 1
            await asyncio.sleep(poller.interval_s - (time.monotonic() - started_at))

    async def poll_all() -> None:
        await asyncio.gather(*(poll_forever(index, poller) for index, poller in enumerate(pollers)))

    asyncio.run(poll_all())


async def _send_request(base_url: str, poller: Poller) -> bool:
    url = urlsplit(base_url)
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    lines = [f"GET {poller.path} HTTP/1.1", f"Host: {url.netloc}", f"Cookie: {poller.cookie}"]
    lines += ["Connection: close", *["X-Refresh: 1"] * poller.is_refresh, "", ""]
    writer.write("\r\n".join(lines).encode())
    response = await reader.read()
    writer.close()
    return response.startswith(b"HTTP/1.1 200")
