"""Create hacks, within the size and rate limits."""

import pytest

from common.rate_limits import RateLimitError
from hacks.models import MAX_INPUT_BYTES, Hack
from hacks.services import hacks
from tests.factories.contests import create_judged_submission
from tests.factories.hacks import (
    create_hack,
)
from tests.factories.uploads import build_upload
from tests.support.pages import build_url


def test_hack_form_accepts_upload_or_generator(create_target, judge, make_client, student):
    target = create_target()
    client, page = make_client(student), f"{target.problem.get_absolute_url()}hacks/solutions/"
    page += f"{target.pk}/"
    for data, error in [
        ({}, "Provide exactly one"),
        ({"input": "1 2", "generator": "pass"}, "Provide exactly one"),
        ({"file": build_upload(bytes(MAX_INPUT_BYTES + 1))}, "exceeds the limit of 8"),
        ({"file": build_upload(b"\xff\xfe1")}, "cannot be decoded"),
        ({"generator": "pass"}, "Choose the generator"),
    ]:
        assert error in client.post(page, data).text
    client.post(page, {"file": build_upload(b"4 9")})
    client.post(page, {"language": "python3", "generator": "print('1' * 9_000_000)"})
    client.post(page, {"language": "python3", "generator": "print(-2 * 2, 9)"})
    assert client.post(page, {"input": "5 5"}).status_code == 429
    judge.run_pending_judgements()
    successful_hack, oversized_hack, unsuccessful_hack = Hack.objects.all()
    assert (successful_hack.outcome, oversized_hack.outcome, unsuccessful_hack.outcome) == (
        "successful",
        "no_input",
        "unsuccessful",
    )
    assert oversized_hack.rejection_reason.startswith("Output limit exceeded")
    assert (
        b"".join(client.get(build_url("hack-input", successful_hack)).streaming_content)
        == b"-4 9\n"
    )


def test_create_hack_enforces_rate_limit(problem, student, classmate, monkeypatch, advance_time):
    monkeypatch.setattr(hacks, "MAX_HACKS_PER_MINUTE", 1)
    create_judged_submission(student, problem, None, "AC")
    target = create_judged_submission(classmate, problem, None, "AC")
    create_hack(student, target)
    with pytest.raises(RateLimitError, match="60 s"):
        create_hack(student, target, b"1 1")
    advance_time(minutes=1)
    assert create_hack(student, target, b"1 1").is_pending
