from importlib import import_module

from discussion.models import Editorial, Post
from problems.models import Problem
from tests.support.historical_models import load_historical_apps

EXPECTED_HTML = "<p><math><mi>n</mi></math></p>"


def test_migration_rerenders_markdown_except_unpublished_drafts(make_problem, student):
    first_problem, second_problem = make_problem(), make_problem()
    Problem.objects.update(statement="~n~", statement_html="old")
    Post.objects.create(problem=first_problem, author=student, text="~n~", html="old")
    Editorial.objects.create(problem=first_problem, draft="~n~", html="old")
    Editorial.objects.create(
        problem=second_problem, draft="~secret~", html="old", has_unpublished_changes=True
    )
    historical_apps = load_historical_apps(
        ("discussion", "0002_render_markdown_again"),
        columns={
            ("discussion", "post", "veiled_html"): "redacted_html",
            ("discussion", "editorial", "has_changes"): "has_unpublished_changes",
        },
    )
    migration = import_module("discussion.migrations.0002_render_markdown_again")
    migration.render_stored_markdown(historical_apps, None)
    assert set(Problem.objects.values_list("statement_html", flat=True)) == {EXPECTED_HTML}
    assert Post.objects.get().html == EXPECTED_HTML
    editorials = Editorial.objects.order_by("problem")
    assert list(editorials.values_list("html", flat=True)) == [EXPECTED_HTML, "old"]
