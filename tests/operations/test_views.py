from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from judging.models import JudgeHost, Submission
from operations import views


def list_failing_components(client):
    views._get_cached_health_errors.cache_clear()
    response = client.get("/health", headers={"Host": "10.0.0.7"})
    failing = [component for component, state in response.json().items() if state != "ok"]
    assert response.status_code == (503 if failing else 200)
    return failing


def get_metrics(client, token):
    return client.get("/metrics", headers={"Authorization": f"Bearer {token}"})


def test_health_lists_failing_components(busy_site, client):
    assert list_failing_components(client) == []
    Submission.objects.update(created_at=timezone.now() - timedelta(minutes=6))
    assert list_failing_components(client) == ["queue"]
    JudgeHost.objects.update(health_error="The disk is full.")
    assert list_failing_components(client) == ["workers", "queue"]
    JudgeHost.objects.update(health_error="", last_seen_at=timezone.now() - timedelta(minutes=1))
    assert list_failing_components(client) == ["workers", "queue"]
    assert client.get("/health/live").status_code == 200


@pytest.mark.parametrize(("configured_token", "token"), [("", ""), ("secret", "guess")])
def test_metrics_rejects_wrong_token(db, client, settings, configured_token, token):
    settings.METRICS_TOKEN = configured_token
    assert get_metrics(client, token).status_code == 401


def test_metrics_counts_queue_workers_and_requests(busy_site, client, settings):
    settings.METRICS_TOKEN = "secret"
    for _ in range(2):
        get_metrics(client, "guess")
    client.cookies["language"] = "zh-hans"  # label values must not be translated
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(get_metrics(client, "secret").text)
        for sample in family.samples
    }
    assert (values["noj_queue_waiting", "live"], values["noj_queue_running", "live"]) == (2, 1)
    assert (values["noj_queue_waiting", "proof"], values["noj_queue_waiting", "rejudge"]) == (0, 0)
    assert (values["noj_workers", "well"], values["noj_recent_judgements", "ie"]) == (1, 1)
    assert values["noj_request_seconds_count", "4xx"] >= 2
