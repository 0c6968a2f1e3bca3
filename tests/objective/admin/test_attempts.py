import pytest

from objective.selectors.analysis import compute_question_stats
from tests.factories.papers import get_paper_admin_url, get_question_ids, get_scores, load_results


@pytest.fixture
def post_override(teacher_client, paper, course_attempts):
    def post_form(**fields):
        form = {"question": get_question_ids(paper)[0], "percent": 50, **fields}
        return teacher_client.post(
            get_paper_admin_url("attempt", paper, course_attempts[0].pk), form, follow=True
        )

    return post_form


def test_override_rejects_missing_comment_or_invalid_percent(post_override):
    assert "needs a percentage" in post_override().text
    assert "needs a percentage" in post_override(percent=101, comment="x").text


def test_override_changes_score_and_results_until_removed(post_override, teacher_client, paper):
    assert "&lt;b&gt;Half<br>credit" in post_override(comment="<b>Half\ncredit").text
    assert get_scores(paper)[0] == 8333
    assert (
        '<td class="partial" title="50%">◐C*</td>'
        in teacher_client.get(get_paper_admin_url("results", paper)).text
    )
    assert compute_question_stats(load_results(paper))[0].difficulty == pytest.approx(2.5 / 7)
    post_override(remove="")
    assert get_scores(paper)[0] == 6667
