"""A real server, whose write lock another process holds across an exam's deadline."""

import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
import requests

from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.support.live_exam import (
    create_exam,
    get_points,
    hold_write_lock,
    set_deadline,
    sleep_until,
)
from tests.support.polling import wait_until
from tests.support.site_process import start_site_process

CSRF_TOKEN = "a" * 32


SAVE_COUNT = 30  # more than the server has threads


@pytest.fixture(scope="module")
def site_process(server):
    with start_site_process(server) as executor:
        yield executor


@pytest.fixture
def exam(site_process):
    return site_process.submit(create_exam, is_released_manually=False).result()


@pytest.fixture
def post_as_student(server, exam):
    def send_request(path, headers=None, **options):
        cookies = {"sessionid": exam.student_session, "csrftoken": CSRF_TOKEN}
        headers = {"X-CSRFToken": CSRF_TOKEN} | (headers or {})
        url = server.base_url + path
        return requests.post(url, cookies=cookies, headers=headers, timeout=90, **options)

    return send_request


def build_draft_form(code, sequence):
    form = {"language": "python3", "code": code, "edited_at": time.time()}
    return form | {"edit_id": "a", "sequence": sequence, "base_revision": 0}


def test_saves_count_when_write_lock_is_held_across_deadline(site_process, exam, post_as_student):
    draft_url = f"{exam.url}problems/A/draft/"
    assert post_as_student(draft_url, data=build_draft_form(PARTIAL_CODE, 1)).status_code == 204
    answers = dict(zip(exam.question_ids, [["B"], ["A", "C"], ["true"]], strict=True))
    deadline = site_process.submit(set_deadline, exam, 3).result()
    with ThreadPoolExecutor(SAVE_COUNT + 1) as pool, hold_write_lock(site_process):
        for sequence in range(2, SAVE_COUNT + 1):
            pool.submit(
                post_as_student, draft_url, data=build_draft_form(f"print({sequence})", sequence)
            )
        body = {"revision": exam.paper_revision, "answers": answers}
        final_saves = [
            pool.submit(
                post_as_student, draft_url, data=build_draft_form(ACCEPTED_CODE, SAVE_COUNT + 1)
            ),
            pool.submit(post_as_student, f"{exam.attempt_url}answers/", json=body),
        ]
        sleep_until(deadline + 1)
        assert not any(save.done() for save in final_saves)
    assert [save.result().status_code for save in final_saves] == [204, 200]
    wait_until(lambda: site_process.submit(get_points, exam).result() == {"A": 100, "B": 100})


def test_save_is_late_when_its_body_ends_after_deadline(site_process, exam, post_as_student):
    deadline = site_process.submit(set_deadline, exam, 1.5).result()
    content = urlencode(build_draft_form(ACCEPTED_CODE, 1)).encode()

    class SlowBody:
        def __len__(self):
            return len(content)

        def __iter__(self):
            yield content[:-1]
            sleep_until(deadline + 0.1)
            yield content[-1:]

    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert (
        post_as_student(f"{exam.url}problems/A/draft/", headers, data=SlowBody()).status_code == 202
    )
