from discussion.models import Editorial
from tests.factories.discussion import (
    SPOILER_TEXT,
    fetch_discussion_pages,
    get_discussion_url,
)


def test_editorial_draft_is_hidden_until_published(
    make_client, setter, other_setter, student, problem
):
    def save_editorial(action, revision, text):
        return editor.post(edit_url, {"action": action, "revision": revision, "text": text})

    editor, student_client, edit_url = (
        make_client(setter),
        make_client(student),
        get_discussion_url(problem, "editorial-edit"),
    )
    assert make_client(other_setter).post(edit_url, {"action": "unpublish"}).status_code == 403
    save_editorial("save", 0, SPOILER_TEXT)
    assert SPOILER_TEXT not in fetch_discussion_pages(student_client, problem)
    save_editorial("publish", 1, SPOILER_TEXT)
    save_editorial("save", 2, "Second thoughts")
    assert SPOILER_TEXT in (pages := fetch_discussion_pages(student_client, problem))
    assert "Second" not in pages
    conflict_response = save_editorial("publish", 2, "From another tab")
    assert (conflict_response.status_code, Editorial.objects.get().draft) == (
        400,
        "Second thoughts",
    )
    assert b"From another tab" in conflict_response.content
    assert conflict_response.context["form"]["revision"].value() == "3"
    editor.post(edit_url, {"action": "unpublish"})
    assert SPOILER_TEXT not in fetch_discussion_pages(student_client, problem)
