# ruff: noqa: RUF001 - the tests need full-width letters
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.db.search import normalize_search_text
from problems.models import Problem

TITLES = [
    "Đường đi ngắn nhất",
    unicodedata.normalize("NFD", "Cây khung"),
    "最短路径",
    "Ａ＋Ｂ 100%",
]
TITLE_INDEX_BY_QUERY = {
    **dict.fromkeys(["duong NGAN", "ĐƯỜNG", "Ðường", unicodedata.normalize("NFD", "nhất")], 0),
    **dict.fromkeys(["cây", "CAY", "Ｕ２"], 1),
    **dict.fromkeys(["路", "短路", "路径\u3000最短", "３"], 2),
    **dict.fromkeys(["a+b", "%"], 3),
    **dict.fromkeys(["最长", "_"]),
}


@given(st.text(), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_normalize_search_text_ignores_unicode_form(text, form):
    assert normalize_search_text(unicodedata.normalize(form, text)) == normalize_search_text(text)


@pytest.mark.parametrize(("combined", "base"), [("が", "か"), ("한", "하")])
def test_normalize_search_text_keeps_distinctive_combining_characters(combined, base):
    assert normalize_search_text(base) not in normalize_search_text(combined)


def test_search_finds_same_titles_on_site_api_and_admin(make_client, admin):
    for title in TITLES:
        Problem.objects.create(title=title, owner=admin, visibility="public")
    client = make_client(admin)
    for query, index in TITLE_INDEX_BY_QUERY.items():
        expected_titles = [] if index is None else [TITLES[index]]
        html = client.get("/problems/", {"keyword": query}).text
        api_rows = client.get("/api/v1/problems", {"keyword": query, "type": "U"}).json()["data"]
        changelist = client.get("/admin/problems/problem/", {"q": query}).context["cl"]
        assert [title for title in TITLES if title in html] == expected_titles, query
        assert [row["title"] for row in api_rows] == expected_titles, query
        assert [row.title for row in changelist.result_list] == expected_titles, query


def test_save_with_update_fields_updates_search_key(admin):
    problem = Problem.objects.create(title="Old", owner=admin)
    problem.title = "Tổng " + "\ufdfa" * 190  # normalizes to more than MAX_KEY_CHARS
    problem.save(update_fields=["title"])
    assert list(Problem.objects.search("tong")) == [problem]
    assert not Problem.objects.search("old")
