"""Prometheus metrics. Request metrics are per web process; the others cover the whole site.

Metric names, label names and label values are public.
"""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from judging.models import Judgement

from .health import get_health_errors
from .status import get_recent_judgement_stats, list_queue_stats, list_workers

LANES_BY_PRIORITY = {
    Judgement.Priority.LIVE: "live",
    Judgement.Priority.VERIFICATION: "proof",
    Judgement.Priority.REJUDGE: "rejudge",
}

_process_registry = CollectorRegistry()
ProcessCollector(registry=_process_registry)
REQUEST_SECONDS = Histogram(
    "noj_request_seconds", "Request duration.", ["status"], registry=_process_registry
)


def render_metrics() -> bytes:
    return generate_latest(_process_registry) + generate_latest(SiteCollector())


class SiteCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        errors = get_health_errors()
        health = {component: not error for component, error in errors.items()}
        yield _build_gauge("healthy", "1 if the component's health check passes.", "part", health)
        if not errors["database"]:
            yield from _iter_queue_gauges()
            yield from _iter_worker_gauges()
            yield from _iter_judgement_gauges()


def _iter_queue_gauges() -> Iterator[GaugeMetricFamily]:
    stats_by_lane = {LANES_BY_PRIORITY[stats.priority]: stats for stats in list_queue_stats()}
    for name, description, field_name in (
        ("queue_waiting", "Judgements waiting for a worker.", "waiting_count"),
        ("queue_running", "Judgements being judged.", "running_count"),
        ("queue_longest_wait_seconds", "Age of the oldest waiting judgement.", "longest_wait_s"),
    ):
        values = {lane: getattr(stats, field_name) for lane, stats in stats_by_lane.items()}
        yield _build_gauge(name, description, "lane", values)


def _iter_worker_gauges() -> Iterator[GaugeMetricFamily]:
    workers = list_workers()
    online_workers = [worker for worker in workers if worker.is_online]
    healthy_workers = [worker for worker in online_workers if not worker.health_error]
    worker_counts = {
        "well": len(healthy_workers),
        "ailing": len(online_workers) - len(healthy_workers),
        "silent": len(workers) - len(online_workers),
    }
    yield _build_gauge("workers", "Worker processes.", "state", worker_counts)
    slot_count = sum(worker.slot_count for worker in healthy_workers)
    busy_slot_count = sum(worker.busy_slot_count for worker in healthy_workers)
    slot_counts = {"busy": busy_slot_count, "idle": slot_count - busy_slot_count}
    yield _build_gauge("slots", "Slots of healthy workers.", "state", slot_counts)


def _iter_judgement_gauges() -> Iterator[GaugeMetricFamily]:
    stats = get_recent_judgement_stats()
    error_count = stats.internal_error_count
    counts = {"judged": stats.finished_count - error_count, "ie": error_count}
    yield _build_gauge("recent_judgements", "Live judgements in the last hour.", "outcome", counts)
    for event, latency in (("start", stats.start_latency), ("verdict", stats.verdict_latency)):
        description = f"Time from submission to {event}, in the last hour."
        yield _build_gauge(f"recent_{event}_seconds", description, "statistic", asdict(latency))


def _build_gauge(
    name: str, description: str, label_name: str, values_by_label: Mapping[str, float]
) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"noj_{name}", description, labels=[label_name])
    for label_value, value in values_by_label.items():
        gauge.add_metric([label_value], float(value))
    return gauge
