from django.db import transaction
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle
from rest_framework.views import APIView

from accounts.policies import is_setter


class StudentThrottle(UserRateThrottle):
    """Counts the write requests of users who are not setters."""

    def allow_request(self, request: Request, view: APIView) -> bool:
        if request.method in SAFE_METHODS or is_setter(request.user):
            return True
        with transaction.atomic():  # keeps parallel requests from overwriting each other's counts
            return super().allow_request(request, view)


class StudentEditThrottle(StudentThrottle):
    """One rate limit, shared by every route that writes a problem or its questions."""

    scope = "student_edits"
    rate = "20/min"


class StudentImportThrottle(StudentThrottle):
    scope = "student_imports"
