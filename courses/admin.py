from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from common.admin.redirects import RedirectingAdmin
from courses.models import Course


@admin.register(Course)
class CourseAdmin(RedirectingAdmin):
    list_display = ("name", "is_archived", "created_at")
    search_fields = ("name",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Course]:
        return Course.objects.staffed_by(request.user)
