"""Autosave requests of exam pages, and simulated queueing delay."""

from datetime import timedelta

from django.utils import timezone

from common.request_time import use_arrival_time
from tests.support.pages import build_url


def simulate_queue_delay(seconds):
    """Requests in this context arrived `seconds` ago, and have been queued since."""
    return use_arrival_time(timezone.now() - timedelta(seconds=seconds))


def post_draft(client, activity, code, *, edit_id="a", sequence=1, base_revision=0, **fields):
    form = {"language": "python3", "code": code, "edited_at": timezone.now().timestamp()}
    form |= {"edit_id": edit_id, "sequence": sequence, "base_revision": base_revision}
    return client.post(build_url("activity-draft-save", activity, "A"), form | fields)


def post_editor_code(client, activity, code, language="python3"):
    """Save a draft without revision fields, and return the status code."""
    url = build_url("activity-draft-save", activity, "A")
    return client.post(url, {"language": language, "code": code}).status_code


def post_answers(client, attempt, answers, *, age_s=0, **fields):
    changed_at = dict.fromkeys(answers, timezone.now().timestamp() - age_s)
    body = {"revision": attempt.version.revision, "answers": answers, "changed_at": changed_at}
    return client.post(build_url("attempt-answers", attempt), body | fields, "application/json")
