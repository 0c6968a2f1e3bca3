"""Creates `PaperVersion` snapshots, so that an attempt always shows the questions as taken."""

import json
from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import JSONField, Value
from django.db.models.functions import Cast

from objective.models import PaperSettings, PaperVersion, Question
from objective.question_markup import RENDERER_VERSION, render_question_text
from objective.scoring import PartialCredit, ScoringRule, ScoringScheme, encode_choice
from objective.snapshots import QuestionSnapshot, RenderedText
from problems.models import Problem


def get_or_create_current_version(paper: Problem) -> PaperVersion:
    """Return the version of `paper` at its current revision, creating it if necessary.

    Rendering a new version can be slow, so never call this inside a transaction.
    """
    while True:
        paper_settings = PaperSettings.for_paper(paper)
        revision = paper_settings.revision
        if version := paper.paper_versions.filter(revision=revision).first():
            return version
        questions = list(paper.questions.all())
        version = build_version(paper_settings, questions, paper.paper_versions.last())
        _serialize_json_fields(version)
        with transaction.atomic():
            exists = paper.paper_versions.filter(revision=revision).exists()
            if not exists and PaperSettings.for_paper(paper).revision == revision:
                paper.paper_versions.filter(attempts=None).only("pk").delete()
                version.save()


def _serialize_json_fields(version: PaperVersion) -> None:
    """Encode the JSON fields now, or `save` would encode megabytes under the write lock.

    Reload `version` after saving it.
    """
    for field_name in ("question_snapshots", "scoring_rules", "explanations"):
        text = json.dumps(getattr(version, field_name), ensure_ascii=False)
        setattr(version, field_name, Cast(Value(text), JSONField()))


def build_version(
    paper_settings: PaperSettings,
    questions: Sequence[Question],
    previous_version: PaperVersion | None,
) -> PaperVersion:
    """Return an unsaved version. HTML is reused from `previous_version` where the text is equal."""
    reusable_texts = _iter_reusable_texts(previous_version) if previous_version else ()
    html_by_text = {rendered["text"]: rendered["html"] for rendered in reusable_texts}

    def render_text(text: str) -> RenderedText:
        if text not in html_by_text:
            html_by_text[text] = render_question_text(text)
        return {"text": text, "html": html_by_text[text]}

    def build_snapshot(question: Question) -> QuestionSnapshot:
        return {
            "id": str(question.uuid),
            "type": question.type,
            "prompt": render_text(question.prompt),
            "options": [{"key": key, **render_text(text)} for key, text in question.option_texts],
            "renderer_version": RENDERER_VERSION,
        }

    version = PaperVersion(
        paper_id=paper_settings.paper_id,
        revision=paper_settings.revision,
        question_snapshots=[build_snapshot(question) for question in questions],
        explanations=[render_text(question.explanation) for question in questions],
        shuffles_questions=paper_settings.shuffles_questions,
        shuffles_options=paper_settings.shuffles_options,
    )
    rules = tuple(map(_build_scoring_rule, questions))
    version.set_scheme(ScoringScheme(rules, PartialCredit(paper_settings.partial_credit)))
    return version


def _build_scoring_rule(question: Question) -> ScoringRule:
    option_keys = [option["key"] for option in question.options]
    answers = [question.answer, *question.also_accept]
    return ScoringRule(
        question_id=str(question.uuid),
        accepted_choices=tuple(encode_choice(answer, option_keys) for answer in answers),
        weight_hundredths=round(question.weight * 100),
        is_void=question.void,
    )


def _iter_reusable_texts(version: PaperVersion) -> Iterator[RenderedText]:
    for question, explanation in zip(version.question_snapshots, version.explanations, strict=True):
        if question.get("renderer_version") == RENDERER_VERSION:
            yield from (question["prompt"], *question["options"], explanation)
