"""Sample questions, and helpers that edit and answer a paper."""

from django.urls import reverse

from common.diagnostics import Diagnostics
from objective.models import PaperSettings
from objective.selectors.results import PaperResults
from objective.services.attempts import create_submitted_attempt
from objective.services.edits import record_edit
from objective.services.questions import replace_questions
from objective.services.regrades import update_answer_key
from objective.services.versions import get_or_create_current_version
from problems.packages.questions import QuestionSpec, parse_questions

SECRET_EXPLANATION = "Zanzibar"  # in every explanation, so that tests can detect a leak


def build_options(*texts):
    return [{"key": "ABCDEFG"[index], "text": text} for index, text in enumerate(texts)]


SINGLE_CHOICE_QUESTION = {
    "type": "single",
    "prompt": "What is $1+1$?",
    "options": build_options("one", "two", "three"),
    "answer": ["B"],
    "explanation": f"{SECRET_EXPLANATION} one",
}
MULTIPLE_CHOICE_QUESTION = {
    "type": "multiple",
    "prompt": "Which are even?",
    "options": build_options("2", "3", "4", "5"),
    "answer": ["A", "C"],
    "explanation": f"{SECRET_EXPLANATION} two",
}
TRUE_FALSE_QUESTION = {
    "type": "judge",
    "prompt": "Zero is even.",
    "answer": [True],
    "explanation": SECRET_EXPLANATION,
}
QUESTIONS = [SINGLE_CHOICE_QUESTION, MULTIPLE_CHOICE_QUESTION, TRUE_FALSE_QUESTION]
CORRECT_ANSWERS = ("B", "AC", True)


def load_questions(paper, items):
    diagnostics = Diagnostics()
    specs = parse_questions(items, diagnostics)
    assert not diagnostics.errors
    return replace_questions(paper, specs, author=paper.owner)


def update_paper_settings(paper, **fields):
    PaperSettings.objects.update_or_create(paper=paper, defaults=fields)
    record_edit(paper, "Changed the settings.", author=paper.owner)


def update_first_answer_key(paper, option_key):
    spec = QuestionSpec.model_validate(SINGLE_CHOICE_QUESTION | {"answer": [option_key]})
    revision = get_or_create_current_version(paper).revision
    update_answer_key(paper.questions.first(), spec, revision=revision, author=paper.owner)


def load_results(paper):
    return PaperResults(paper, get_or_create_current_version(paper))


def get_question_ids(paper):
    return [str(question.uuid) for question in paper.questions.all()]


def build_answers(paper, *answers):
    """Each of `answers` is a string of option keys, a boolean, or None for no answer."""
    pairs = zip(get_question_ids(paper), answers, strict=False)
    return {
        question_id: [answer] if isinstance(answer, bool) else list(answer)
        for question_id, answer in pairs
        if answer is not None
    }


def submit_answers(user, paper, *answers):
    return create_submitted_attempt(user, paper, build_answers(paper, *answers))


def get_scores(paper):
    return list(paper.attempts.submitted().order_by("pk").values_list("score", flat=True))


def get_paper_admin_url(page_name, paper, *arguments):
    return reverse(f"admin:objective_paper_{page_name}", args=[paper.pk, *arguments])


def send_json(client, method, path, body):
    return getattr(client, method)(f"/api/v1/{path}", body, content_type="application/json")
