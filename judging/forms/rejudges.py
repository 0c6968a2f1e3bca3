from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from judging.engine.verdicts import SUBMISSION_VERDICTS
from judging.forms.languages import LANGUAGE_CHOICES
from judging.models import Submission
from problems.models import Problem

ANY_CHOICE = ("", _("Any"))


class RejudgeForm(forms.Form):
    verdict = forms.ChoiceField(
        label=_("Verdict"),
        required=False,
        choices=lambda: [
            ANY_CHOICE,
            *((verdict, verdict.label) for verdict in SUBMISSION_VERDICTS),
        ],
    )
    language = forms.ChoiceField(
        label=_("Language"), required=False, choices=[ANY_CHOICE, *LANGUAGE_CHOICES]
    )
    outdated = forms.BooleanField(
        label=_("Only submissions judged on earlier versions"), required=False
    )

    def filter_submissions(self, problem: Problem) -> QuerySet[Submission]:
        submissions = problem.submissions.all()
        if verdict := self.cleaned_data["verdict"]:
            submissions = submissions.filter(judgement__verdict=verdict)
        if language_key := self.cleaned_data["language"]:
            submissions = submissions.filter(language=language_key)
        if self.cleaned_data["outdated"]:
            submissions = submissions.exclude(judgement__version=problem.version_id)
        return submissions
