from judging.models import JudgeHost
from judging.services.hosts import STALE_WORKER_TIMEOUT, delete_stale_workers

UNUSED_PID = 2**22 + 1  # above Linux's maximum


def create_exited_worker(name, language_key, pid):
    last_seen_at = JudgeHost.objects.earliest("pk").last_seen_at
    return JudgeHost.objects.create(
        name=name, pid=pid, languages={language_key: ""}, last_seen_at=last_seen_at
    )


def test_delete_stale_workers_deletes_exited_worker_only_if_caller_replaces_it(worker_languages):
    current = JudgeHost.objects.get()
    create_exited_worker(current.name, "c", UNUSED_PID)
    other_language = create_exited_worker(current.name, "java", UNUSED_PID + 1)
    other_host = create_exited_worker("other-host", "c", UNUSED_PID + 2)
    delete_stale_workers(worker_languages)
    assert set(JudgeHost.objects.all()) == {current, other_language, other_host}


def test_delete_stale_workers_deletes_any_worker_after_timeout(worker_languages):
    current = JudgeHost.objects.get()
    create_exited_worker(current.name, "java", UNUSED_PID)
    create_exited_worker("other-host", "c", UNUSED_PID + 1)
    last_seen_at = current.last_seen_at - 2 * STALE_WORKER_TIMEOUT
    JudgeHost.objects.exclude(pk=current.pk).update(last_seen_at=last_seen_at)
    delete_stale_workers(worker_languages)
    assert JudgeHost.objects.get() == current
