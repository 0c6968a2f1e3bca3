from courses.models.courses import AccessLevel, Course, CourseQuerySet, Enrollment
from courses.models.invitations import Invitation
from courses.models.provisioned_accounts import ProvisionedAccount

__all__ = [
    "AccessLevel",
    "Course",
    "CourseQuerySet",
    "Enrollment",
    "Invitation",
    "ProvisionedAccount",
]
