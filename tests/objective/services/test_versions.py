from objective.services.edits import record_edit
from objective.services.versions import get_or_create_current_version
from tests.factories.papers import SINGLE_CHOICE_QUESTION, load_questions, submit_answers


def test_new_version_renders_text_again_after_renderer_upgrade(paper, student, setter):
    old_html = "<p><strong>init</strong></p>"
    load_questions(paper, [SINGLE_CHOICE_QUESTION | {"prompt": "__init__"}])
    old_version = submit_answers(student, paper, "B").version
    del old_version.question_snapshots[0]["renderer_version"]
    old_version.question_snapshots[0]["prompt"]["html"] = old_html
    old_version.save()
    record_edit(paper, "Upgraded.", author=setter)
    new_version = get_or_create_current_version(paper)
    assert new_version.question_snapshots[0]["prompt"]["html"] == "<p>__init__</p>"
    old_version.refresh_from_db()
    assert old_version.question_snapshots[0]["prompt"]["html"] == old_html
