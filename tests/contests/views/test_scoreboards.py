import pytest

from tests.factories.contests import (
    create_judged_submission,
    join_activity,
    submit_code,
)
from tests.support.pages import build_url, get_html


def get_result_cells(client, contest):
    """Return the markup of the last cell of each row."""
    html = get_html(client, build_url("activity-scoreboard", contest))
    rows = html.partition("<tbody>")[2].partition("</tbody>")[0].split("<tr")[1:]
    return [row[row.rindex("<td") :].strip() for row in rows]


@pytest.mark.parametrize(
    ("rule", "expected_cells"),
    [
        (
            "icpc",
            [
                '<td class="solved first" title="First to solve">1<small>1 try</small>',
                '<td class="solved">2<small>2 tries</small>',
                '<td class="pending">?<small>1 + 1</small>',
                '<td class="failed">\N{MINUS SIGN}1',
                '<td class="failed">\N{MINUS SIGN}1',
                "<td>",
            ],
        ),
        (
            "best",
            [
                '<td class="solved first" title="First to solve">100',
                '<td class="solved">100',
                '<td class="pending">50<small>+ 1 ?</small>',
                '<td class="partial">25.5',
                '<td class="failed">0',
                "<td>",
            ],
        ),
    ],
)
def test_show_scoreboard_renders_each_kind_of_cell(
    make_contest, make_user, client, problem, advance_time, rule, expected_cells
):
    contest = make_contest(scoring_rule=rule)
    users = [join_activity(contest, make_user(f"user{index}")).user for index in range(6)]
    for user, credit in zip(users[1:5], [0, 5000, 2550, 0], strict=True):
        create_judged_submission(user, problem, contest, "WA", credit)
    for user in users[:2]:
        advance_time(minutes=1)
        create_judged_submission(user, problem, contest, "AC")
    submit_code(users[2], problem, contest)
    assert get_result_cells(client, contest) == expected_cells
