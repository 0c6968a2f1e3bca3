"""Applies a roster import plan: creates accounts, enrollments and invitations."""

from collections.abc import Sequence
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from accounts.models import User
from common.audit import log_change
from common.db.batching import run_in_batches
from courses.extensions import get_course_activity_provider
from courses.models import Course, Enrollment, ProvisionedAccount
from courses.policies import get_resettable_enrollments
from courses.selectors.roster_plan import ImportAction, ImportStep
from courses.services.enrollments import create_enrollments, invite_users
from courses.services.passwords import IssuedCredential, issue_password


def apply_roster_import(
    course: Course, steps: Sequence[ImportStep], *, author: User
) -> list[IssuedCredential]:
    """Save `steps` in batches, and return the passwords of the new accounts.

    Importing the roster again completes an interrupted import. It also replaces the passwords
    that the interrupted request created but never returned.
    """
    undelivered_ids = _get_undelivered_user_ids(course, author)
    credentials = [
        issue_password(step.enrollment)
        for step in steps
        if step.action == ImportAction.CREATE or step.enrollment.user.pk in undelivered_ids
    ]
    run_in_batches(steps, partial(_save_steps, course, author, undelivered_ids))
    # Includes enrolled students, whom an interrupted import may have left without participations.
    user_ids = [step.enrollment.user_id for step in steps if step.action != ImportAction.INVITE]
    with transaction.atomic():
        get_course_activity_provider().sync_participations(course, user_ids)
    with transaction.atomic():
        summary = f"Imported {len(steps)} students, {len(credentials)} of them new."
        log_change(author, course, summary)
        delivered_ids = [credential.enrollment.user.pk for credential in credentials]
        ProvisionedAccount.objects.filter(user__in=delivered_ids).update(undelivered_password="")
    return credentials


def _get_undelivered_user_ids(course: Course, teacher: User) -> set[int]:
    """Return the students whose current password an interrupted import never showed."""
    accounts = ProvisionedAccount.objects.filter(
        teacher=teacher, undelivered_password=F("user__password"), user__last_login=None
    ).exclude(undelivered_password="")
    students = get_resettable_enrollments(course, teacher).filter(user__in=accounts.values("user"))
    return set(students.values_list("user", flat=True))


def _save_steps(
    course: Course, author: User, undelivered_ids: set[int], steps: list[ImportStep]
) -> None:
    enrollments = {
        action: [step.enrollment for step in steps if step.action == action]
        for action in ImportAction
    }
    _validate_plan_is_current(course, enrollments)
    new_users = User.objects.bulk_create(
        enrollment.user for enrollment in enrollments[ImportAction.CREATE]
    )
    reissued_users = [
        enrollment.user
        for enrollment in enrollments[ImportAction.UPDATE]
        if enrollment.user_id in undelivered_ids
    ]
    User.objects.bulk_update(reissued_users, ["password"])
    ProvisionedAccount.objects.bulk_create(
        (
            ProvisionedAccount(user=user, teacher=author, undelivered_password=user.password)
            for user in new_users + reissued_users
        ),
        update_conflicts=True,
        unique_fields=["user"],
        update_fields=["undelivered_password"],
    )
    create_enrollments(course, enrollments[ImportAction.CREATE] + enrollments[ImportAction.ENROLL])
    invite_users(course, enrollments[ImportAction.INVITE], author=author)
    # An upsert, since `bulk_update` builds an expression for each value and is much slower.
    Enrollment.objects.bulk_create(
        enrollments[ImportAction.UPDATE],
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=["student_number", "name"],
    )


def _validate_plan_is_current(
    course: Course, enrollments: dict[ImportAction, list[Enrollment]]
) -> None:
    """Raise an error if the planned `enrollments` conflict with the current rows.

    The plan was built outside this transaction, so the rows that it read may have changed.
    """
    new_usernames = [
        enrollment.user.username.lower() for enrollment in enrollments[ImportAction.CREATE]
    ]
    joining_user_ids = [
        enrollment.user_id
        for enrollment in enrollments[ImportAction.ENROLL] + enrollments[ImportAction.INVITE]
    ]
    updated_ids = [enrollment.pk for enrollment in enrollments[ImportAction.UPDATE]]
    users = User.objects.alias(lowercase_username=Lower("username"))
    if (
        users.filter(lowercase_username__in=new_usernames).exists()
        or course.enrollments.filter(user__in=joining_user_ids).exists()
        or course.students.filter(pk__in=updated_ids).count() < len(updated_ids)
    ):
        raise ValidationError(
            _("The accounts changed during the import. Import the roster again to complete it.")
        )
