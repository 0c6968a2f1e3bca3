import pytest

from objective.services.regrades import is_regrade_needed, plan_regrade
from objective.services.scores import override_question_score
from tests.factories.papers import (
    MULTIPLE_CHOICE_QUESTION,
    QUESTIONS,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    build_options,
    get_paper_admin_url,
    get_question_ids,
    get_scores,
    load_questions,
    submit_answers,
    update_paper_settings,
)


def preview_and_apply(client, path, form=None):
    preview = client.post(path, form) if form else client.get(path)
    confirmed_form = {**(form or {}), "apply": "", "revision": preview.context["plan"].revision}
    assert client.post(path, confirmed_form).status_code == 302


@pytest.mark.parametrize(
    ("form", "expected_scores"),
    [
        ({"answer": "C"}, [6667, 6667]),
        ({"answer": "B", "also_accept": "C"}, [10000, 6667]),
        ({"answer": "B", "void": "on"}, [10000, 5000]),
    ],
)
def test_answer_key_edit_applies_previewed_scores(
    teacher_client, make_user, paper, two_attempts, form, expected_scores
):
    path = get_paper_admin_url("answer_key", paper, get_question_ids(paper)[0])
    plan = teacher_client.post(path, form).context["plan"]
    expected_changes = {
        attempt.pk: score
        for attempt, score in zip(two_attempts, expected_scores, strict=True)
        if score != attempt.score
    }
    assert {attempt.pk: score for attempt, score in plan.score_changes} == expected_changes
    assert (get_scores(paper), paper.questions.first().answer_key_text) == ([10000, 3333], "B")
    preview_and_apply(teacher_client, path, form)
    assert get_scores(paper) == expected_scores
    assert not is_regrade_needed(paper)
    assert submit_answers(make_user("late"), paper, "C", "A", True).score == expected_scores[1]


def test_regrade_preview_lists_signed_score_changes(teacher_client, paper, two_attempts):
    html = teacher_client.post(
        get_paper_admin_url("answer_key", paper, get_question_ids(paper)[0]), {"answer": "C"}
    ).text
    assert '<td class="number good">+33.34</td>' in html
    assert '<td class="number bad">-33.33</td>' in html


def test_answer_key_edit_keeps_overrides_and_records_history(
    teacher_client, setter, paper, two_attempts
):
    question_id = get_question_ids(paper)[0]
    override_question_score(
        two_attempts[0], question_id, percent=50, comment="Argued well", author=setter
    )
    form = {"answer": "C", "explanation": "Corrected"}
    preview_and_apply(teacher_client, get_paper_admin_url("answer_key", paper, question_id), form)
    assert get_scores(paper) == [8333, 6667]
    regrade, edit, override, _ = paper.paper_changes.all()
    assert "key from B to C" in edit.summary
    assert "Argued well" in override.summary
    assert (regrade.author, regrade.score_changes) == (setter, [["classmate", 3333, 6667]])
    assert (
        "66.67"
        in teacher_client.get(get_paper_admin_url("changes", paper), {"change": regrade.pk}).text
    )
    assert (
        "Corrected"
        in teacher_client.get(get_paper_admin_url("attempt", paper, two_attempts[1].pk)).text
    )


def test_apply_rejects_stale_preview(teacher_client, paper, two_attempts):
    load_questions(
        paper,
        [SINGLE_CHOICE_QUESTION | {"answer": ["C"]}, MULTIPLE_CHOICE_QUESTION, TRUE_FALSE_QUESTION],
    )
    revision = plan_regrade(paper).revision
    load_questions(
        paper,
        [SINGLE_CHOICE_QUESTION | {"answer": ["A"]}, MULTIPLE_CHOICE_QUESTION, TRUE_FALSE_QUESTION],
    )
    form = {"revision": revision, "apply": "", "answer": "C"}
    for path in (
        get_paper_admin_url("regrade", paper),
        get_paper_admin_url("answer_key", paper, get_question_ids(paper)[0]),
    ):
        assert "changed after your preview" in teacher_client.post(path, form).text
    assert get_scores(paper) == [10000, 3333]


@pytest.fixture
def reimport_warnings(paper, two_attempts):
    """Makes "three" the answer to question 1. Its key was C in `two_attempts`, and is now A."""
    question = SINGLE_CHOICE_QUESTION | {
        "options": build_options("three", "two", "one", "none"),
        "answer": ["A"],
    }
    return load_questions(
        paper, [TRUE_FALSE_QUESTION, question, MULTIPLE_CHOICE_QUESTION | {"prompt": "Another"}]
    )


def test_reimport_keeps_scores_and_suggests_regrade(teacher_client, paper, reimport_warnings):
    assert "2 earlier attempts" in reimport_warnings[0]
    assert get_scores(paper) == [10000, 3333]
    assert (
        f'{get_paper_admin_url("regrade", paper)}">Preview a regrade'
        in teacher_client.get(get_paper_admin_url("questions", paper)).text
    )


def test_regrade_maps_new_key_to_original_options(
    teacher_client, student_client, paper, two_attempts, reimport_warnings
):
    preview_and_apply(teacher_client, get_paper_admin_url("regrade", paper))
    assert get_scores(paper) == [6667, 6667]
    questions = student_client.get(two_attempts[0].get_absolute_url()).context["questions"]
    prompts = [question.snapshot["prompt"]["text"] for question in questions]
    assert prompts == [item["prompt"] for item in QUESTIONS]
    assert (questions[0].selected_keys, questions[0].accepted_answers) == (["B"], [["C"]])
    assert len(questions[0].options) == 3


def test_answer_key_edit_leaves_other_changes_to_full_regrade(teacher_client, paper, two_attempts):
    update_paper_settings(paper, partial_credit="subset")
    load_questions(
        paper,
        [SINGLE_CHOICE_QUESTION, MULTIPLE_CHOICE_QUESTION | {"weight": 2}, TRUE_FALSE_QUESTION],
    )
    preview_and_apply(
        teacher_client,
        get_paper_admin_url("answer_key", paper, get_question_ids(paper)[2]),
        {"answer": "false"},
    )
    assert get_scores(paper) == [6667, 0]
    preview_and_apply(teacher_client, get_paper_admin_url("regrade", paper))
    assert get_scores(paper) == [7500, 2500]
