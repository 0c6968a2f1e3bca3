from typing import Any

from django.db.models.signals import post_delete, post_migrate, post_save, pre_delete, pre_save
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import user_deletion_started
from judging.models import Judgement, Submission
from judging.services import sqlite_statistics, statistics, submissions, verifications
from judging.signals import judgement_finished
from problems.models import Problem
from problems.packages.parsed_package import TimeLimitCalibration
from problems.signals import judging_changed


@receiver(post_migrate)
def write_statistics_after_migration(sender: Any, using: str, **kwargs: Any) -> None:
    if sender.label == Submission._meta.app_label:
        sqlite_statistics.write_planner_statistics(using)


@receiver(post_delete, sender=Submission)
def delete_artifact_of_submission(instance: Submission, **kwargs: Any) -> None:
    submissions.delete_artifact_on_commit(instance)


@receiver(judgement_finished)
def advance_verification_after_run(judgement: Judgement, **kwargs: Any) -> None:
    if verification_id := judgement.submission.verification_id:
        verifications.advance_verification(verification_id, judgement.submission_id)


@receiver(judging_changed)
def verify_changed_problem(
    problem: Problem, calibration: TimeLimitCalibration | None, **kwargs: Any
) -> None:
    verifications.restart_verification(problem, calibration)


@receiver(pre_save, sender=Problem)
def collect_solvers_before_visibility_change(instance: Problem, **kwargs: Any) -> None:
    stored = Problem.objects.filter(pk=instance.pk)
    if instance.pk and stored.exclude(visibility=instance.visibility).exists():
        collect_solvers(instance)


@receiver(pre_delete, sender=Problem)
def collect_solvers(instance: Problem, **kwargs: Any) -> None:
    """Keep the ids on `instance` for `recompute_solver_stats`, which runs after the write."""
    vars(instance)["solver_ids"] = list(instance.solves.values_list("user", flat=True))


@receiver([post_save, post_delete], sender=Problem)
def recompute_solver_stats(instance: Problem, **kwargs: Any) -> None:
    if solver_ids := vars(instance).pop("solver_ids", None):
        statistics.recompute_user_stats.start(user_ids=solver_ids)


@receiver(post_save, sender=User)
def update_solves_after_rename(
    instance: User, created: bool, update_fields: frozenset[str] | None, **kwargs: Any
) -> None:
    if not created and (update_fields is None or "public_name" in update_fields):
        statistics.update_solve_listing(instance)


@receiver([user_deletion_started, pre_delete], sender=User)
def delete_solves_of_user(instance: User, **kwargs: Any) -> None:
    statistics.delete_solves(instance)
