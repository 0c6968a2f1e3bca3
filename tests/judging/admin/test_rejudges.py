from judging.models import Rejudge, Solve, Submission, UserStats
from tests.factories.rejudges import create_rejudge
from tests.support.problem_editor import build_editor_url


def list_verdicts():
    return list(Submission.objects.order_by("pk").values_list("judgement__verdict", flat=True))


def list_solver_names():
    return [stats.user.username for stats in UserStats.objects.filter(solved_count=1)]


def post_decision(client, url, decision):
    return client.post(url, {"decision": decision}, follow=True).text


def test_rejudge_changes_results_only_when_applied(judge, setter_client, changed_problem):
    url = setter_client.post(build_editor_url(changed_problem, "rejudge")).url
    assert "0 of 2 rejudged" in setter_client.get(url).text
    assert "still running" in post_decision(setter_client, url, "apply")
    judge.run_pending_judgements()
    preview = setter_client.get(url).context["page"]
    assert [(row.old_verdict, row.new_verdict) for row in preview] == [("AC", "WA"), ("WA", "AC")]
    assert (list_verdicts(), list_solver_names()) == (["AC", "WA"], ["student"])

    assert "2 results changed" in post_decision(setter_client, url, "apply")
    assert (list_verdicts(), list_solver_names()) == (["WA", "AC"], ["classmate"])
    assert Solve.objects.get().submission.current_judgement.version == changed_problem.version
    assert "already been applied" in post_decision(setter_client, url, "cancel")


def test_cancel_deletes_queued_judgements(setter_client, changed_problem):
    url = setter_client.post(build_editor_url(changed_problem, "rejudge")).url
    assert "No verdict changed" in post_decision(setter_client, url, "cancel")
    assert not Rejudge.objects.get().judgements.exists()
    assert list_verdicts() == ["AC", "WA"]


def test_rejudge_tab_applies_filters(setter_client, changed_problem):
    url = build_editor_url(changed_problem, "rejudge")
    setter_client.post(url, {"verdict": "WA", "outdated": "on"})
    assert Rejudge.objects.get().judgements.get().submission.user.username == "classmate"
    assert "no judged submissions" in setter_client.post(url, {"language": "c"}, follow=True).text


def test_rejudge_page_requires_author_who_can_still_edit_problem(
    make_client, other_setter, changed_problem
):
    client = make_client(other_setter)
    assert client.get(create_rejudge().get_absolute_url()).status_code == 404
    changed_problem.editors.add(other_setter)
    url = client.post(build_editor_url(changed_problem, "rejudge")).url
    changed_problem.editors.clear()
    assert client.post(url, {"decision": "cancel"}).status_code == 403
