from common import pagination
from judging.models import UserStats


def test_user_ranking_gives_ties_one_rank_across_pages(client, make_user, monkeypatch):
    monkeypatch.setattr(pagination, "PAGE_SIZE", 2)
    for index, solved_count in enumerate([5, 3, 3, 1, 0]):
        UserStats.objects.create(user=make_user(f"user{index}"), solved_count=solved_count)
    pages = [client.get("/ranking/", {"page": number}).context["rows"] for number in (1, 2)]
    assert [rank for rows in pages for rank, _ in rows] == [1, 2, 2, 4]
