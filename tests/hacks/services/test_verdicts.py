"""Any order of hacks and rejudges gives the result that a model of the rules gives.

Results are stored through the real queue, but chosen by the test, so that no sandbox is needed.
"""

import io
import itertools
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import asdict

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hacks.models import Hack
from hacks.services.lifecycle import annul_hack, rejudge_hack
from judging.engine.results import CaseResult
from judging.engine.verdicts import Verdict
from judging.models import Judgement, Submission
from judging.selectors.queue import list_unfinished_judgements
from judging.services.rejudges import apply_rejudge, cancel_rejudge, start_rejudge
from problems.models import Problem
from problems.selectors.snapshots import is_judging_equivalent
from problems.services.imports import import_problem
from tests.factories.contests import create_judged_submission, finish_with_verdict
from tests.factories.hacks import HACKABLE_PACKAGE_FILES, create_hack
from tests.factories.packages import make_zip


def build_case_row(verdict):
    return asdict(CaseResult(Verdict(verdict), points=1, time_ms=1, memory_kb=1))


class Scenario:
    """One accepted solution, which fails on every hack's input and on the stricter tests."""

    def __init__(self, target, hacker, versions_by_verdict):
        self.target, self.hacker, self.problem = target, hacker, copy(target.problem)
        self.versions_by_verdict = versions_by_verdict
        self.test_verdict = self.base_verdict = "AC"
        self.open_rejudges, self.applied_rejudge_id = [], 0

    def toggle_tests(self):
        self.test_verdict = "TLE" if self.test_verdict == "AC" else "AC"
        self.problem.version = self.versions_by_verdict[self.test_verdict]
        self.problem.save(update_fields=["version"])

    def submit_hack(self):
        self.target.refresh_from_db()
        hack_count = Hack.objects.count()
        if self.target.current_judgement.verdict == "AC" and hack_count < 3:
            create_hack(self.hacker, self.target, b"-%d 1" % (hack_count + 1))

    def finish_hack(self):
        if hack := Hack.objects.filter(outcome="waiting").last():
            Hack.objects.filter(pk=hack.pk).update(steps=["target"])
            finish_with_verdict(
                hack.step_submission.current_judgement,
                "WA",
                details={"hack": {"case_row": build_case_row("WA")}},
            )

    def annul(self):
        if hack := Hack.objects.filter(outcome__in=Hack.TARGET_FAILED_OUTCOMES).last():
            annul_hack(hack)

    def restart_hack(self):
        if hack := Hack.objects.filter(outcome="successful").last():
            rejudge_hack(hack)

    def start_rejudge(self):
        submissions = Submission.objects.filter(pk=self.target.pk)
        self.open_rejudges.append(start_rejudge(submissions, author=self.hacker, subject="One"))

    def finish_rejudge(self):
        if judgement := list_unfinished_judgements().exclude(rejudge=None).order_by("pk").first():
            rows = [build_case_row("AC"), build_case_row(self.test_verdict)]
            credit = 10_000 if self.test_verdict == "AC" else 5000
            finish_with_verdict(
                judgement, self.test_verdict, credit, case_rows=rows, version=self.problem.version
            )

    def apply_oldest(self):
        self._apply(self.open_rejudges[:1])

    def apply_newest(self):
        self._apply(self.open_rejudges[-1:])

    def cancel(self):
        if self.open_rejudges:
            cancel_rejudge(self.open_rejudges.pop())

    def _apply(self, rejudges):
        for rejudge in rejudges:
            with suppress(ValidationError):  # still running
                apply_rejudge(rejudge)
                self.open_rejudges.remove(rejudge)
                is_current = rejudge.judgements.get().verdict == self.test_verdict
                if is_current and rejudge.pk > self.applied_rejudge_id:
                    self.base_verdict, self.applied_rejudge_id = self.test_verdict, rejudge.pk

    def assert_expected_result(self):
        while Hack.objects.filter(outcome="waiting").exists():
            self.finish_hack()
        outcomes = list(Hack.objects.values_list("outcome", flat=True))
        is_hacked = "successful" in outcomes
        if self.base_verdict == "AC":
            assert is_hacked == bool(set(outcomes) - {"annulled"})
        expected = {
            ("AC", False): ("AC", 10_000),
            ("AC", True): ("WA", 6667),
            ("TLE", False): ("TLE", 5000),
            ("TLE", True): ("TLE", 3333),
        }[self.base_verdict, is_hacked]
        self.target.refresh_from_db()
        assert (
            self.target.current_judgement.verdict,
            self.target.current_judgement.score,
        ) == expected
        assert self.target.verdict == expected[0]
        assert self.problem.solves.filter(user=self.target.user).exists() == (expected[0] == "AC")


@pytest.fixture
def start_scenario(problem, setter, student, classmate):
    lenient = problem.version
    import_problem(problem, io.BytesIO(make_zip(HACKABLE_PACKAGE_FILES | {"1.in": "2 1\n"})))
    strict = Problem.objects.get(pk=problem.pk).version
    assert not is_judging_equivalent(lenient, strict)
    Problem.objects.filter(pk=problem.pk).update(version=lenient)
    problem.refresh_from_db()
    create_judged_submission(student, problem, None, "AC")
    target = create_judged_submission(
        classmate, problem, None, "AC", case_rows=[build_case_row("AC")] * 2
    )
    Judgement.objects.update(version=lenient)

    @contextmanager
    def start():
        with transaction.atomic():
            yield Scenario(target, student, {"AC": lenient, "TLE": strict})
            transaction.set_rollback(True)

    return start


def list_interleavings(first, second):
    length = len(first) + len(second)
    for first_indexes in itertools.combinations(range(length), len(first)):
        sources = {True: iter(first), False: iter(second)}
        yield [next(sources[index in first_indexes]) for index in range(length)]


@pytest.mark.parametrize("preparation", [[], ["toggle_tests"]], ids=["passes", "fails"])
@pytest.mark.parametrize("ending", [[], ["annul"]], ids=["kept", "annulled"])
def test_one_hack_and_one_rejudge_give_expected_result_in_every_order(
    start_scenario, preparation, ending
):
    hack_steps = ["submit_hack", "finish_hack", *ending]
    for steps in list_interleavings(
        hack_steps, ["start_rejudge", "finish_rejudge", "apply_oldest"]
    ):
        with start_scenario() as scenario:
            for step in preparation + steps:
                getattr(scenario, step)()
            scenario.assert_expected_result()


STEP_GROUPS = [
    *(["toggle_tests"], ["submit_hack"], ["finish_hack"], ["annul"], ["restart_hack"]),
    *(["start_rejudge"], ["finish_rejudge"], ["apply_oldest"], ["apply_newest"], ["cancel"]),
    *(["submit_hack", "finish_hack"], ["start_rejudge", "finish_rejudge"]) * 2,
]


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(STEP_GROUPS), min_size=6, max_size=16))
def test_many_hacks_and_rejudges_give_expected_result_in_random_order(start_scenario, groups):
    with start_scenario() as scenario:
        for step in itertools.chain(*groups):
            getattr(scenario, step)()
        scenario.assert_expected_result()
