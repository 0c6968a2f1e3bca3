import pytest

from objective.models import Paper
from tests.factories.papers import CORRECT_ANSWERS, QUESTIONS, load_questions, submit_answers


@pytest.fixture
def make_paper(setter):
    def create_paper(questions=QUESTIONS, **fields):
        paper = Paper(**{"title": "Quiz", "owner": setter, "visibility": "public", **fields})
        paper.save()
        if questions:
            load_questions(paper, questions)
        return paper

    return create_paper


@pytest.fixture
def paper(make_paper):
    return make_paper()


@pytest.fixture
def teacher_client(make_client, setter):
    return make_client(setter)


@pytest.fixture
def student_client(make_client, student):
    return make_client(student)


@pytest.fixture
def two_attempts(paper, student, classmate):
    """Their scores are 100 and 33.33."""
    return [
        submit_answers(student, paper, *CORRECT_ANSWERS),
        submit_answers(classmate, paper, "C", "A", True),
    ]


@pytest.fixture
def course_attempts(paper, make_user):
    """The top students select C for question 1, whose key is B. Usernames look like formulas."""
    rows = [("C", "AC", True)] * 3 + [("B", "A", False)] * 2
    rows += [("A", "B", False), (None, "B", False)]
    return [
        submit_answers(make_user(f"-student{index}"), paper, *row) for index, row in enumerate(rows)
    ]


@pytest.fixture
def run_after_first_call(monkeypatch):
    """Simulates a concurrent request between an edit's preparation and its transaction."""

    def patch_function(module, name, concurrent_request):
        original = getattr(module, name)

        def call_then_run_request(*args, **kwargs):
            monkeypatch.setattr(module, name, original)
            result = original(*args, **kwargs)
            concurrent_request()
            return result

        monkeypatch.setattr(module, name, call_then_run_request)

    return patch_function
