import pytest

from judging.results import JudgementResult
from judging.services.queue import claim_next_judgement, finish_judgement
from judging.services.submissions import create_submission
from operations.services.storage import write_storage_markers
from tests.factories.sum_problem import ACCEPTED_CODE


@pytest.fixture
def busy_site(student, problem):
    """One submission has the verdict IE, one is running, and two are waiting."""
    write_storage_markers(force=False)
    for _ in range(4):
        create_submission(student, problem, language="python3", code=ACCEPTED_CODE)
    result = JudgementResult("IE", has_error=True, internal_error="The <sandbox> failed.")
    finish_judgement(claim_next_judgement(), result)
    claim_next_judgement()
