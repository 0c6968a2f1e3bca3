"""Each app has its own URLconf. The pages that combine several apps are routed here."""

from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from neuro_oj.views import attempts as attempt_views
from neuro_oj.views import courses as course_views
from neuro_oj.views import problems as problem_views

# The URL path classes/ is public and stays, although the code calls them courses.
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="problem-list")),
    path("problems/", problem_views.problem_list, name="problem-list"),
    path("problems/<str:reference>/", problem_views.problem_detail, name="problem-detail"),
    path("attempts/<uuid:uuid>/", attempt_views.attempt_detail, name="attempt-detail"),
    path("attempts/<uuid:uuid>/answers/", attempt_views.attempt_answers, name="attempt-answers"),
    path("classes/", course_views.list_courses, name="course-list"),
    path("classes/<uuid:uuid>/", course_views.show_course, name="course-detail"),
    path("", include("judging.urls")),
    path("", include("problems.urls")),
    path("", include("objective.urls")),
    path("", include("courses.urls")),
    path("", include("contests.urls")),
    path("", include("grading.urls")),
    path("", include("hacks.urls")),
    path("", include("ratings.urls")),
    path("", include("discussion.urls")),
    path("", include("operations.urls")),
    path("accounts/", include("accounts.urls")),
    path("api/v1/", include("neuro_oj.api.urls")),
    path("admin/", admin.site.urls),
]
