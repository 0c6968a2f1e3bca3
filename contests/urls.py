from django.urls import include, path

from contests.views import (
    activities,
    clarifications,
    drafts,
    late_work,
    management,
    participations,
    problems,
    scoreboards,
    submissions,
)

# The URL paths are public and stay, although the code uses other terms: classes/ is courses,
# messages/ is clarifications, news/ is the status, items/ is problems, and marks/ is grades.
activity_patterns = [
    path("", activities.show_activity, name="activity-detail"),
    path("enter/", participations.enter_activity, name="activity-enter"),
    path("finish/", participations.finish_activity, name="activity-finish"),
    path("problems/<str:label>/", problems.show_problem, name="activity-problem"),
    path("problems/<str:label>/draft/", drafts.save_draft, name="activity-draft-save"),
    path(
        "problems/<str:label>/retry/",
        drafts.retry_failed_submission,
        name="activity-submission-retry",
    ),
    path("submissions/", submissions.list_submissions, name="activity-submission-list"),
    path(
        "submissions/<uuid:submission>/",
        submissions.show_submission,
        name="activity-submission-detail",
    ),
    path("scoreboard/", scoreboards.show_scoreboard, name="activity-scoreboard"),
    path("messages/", clarifications.manage_clarifications, name="activity-clarifications"),
    path("news/", clarifications.get_activity_status, name="activity-status"),
    path("settings/", management.edit_settings, name="activity-settings"),
    path("control/", management.run_action, name="activity-action"),
    path("items/", management.update_problems, name="activity-problems-update"),
    path("marks/<row:user_id>/drafts/", drafts.show_draft_history, name="activity-draft-history"),
    path("late-work/", late_work.manage_late_work, name="activity-late-work"),
]
urlpatterns = [
    path("classes/<uuid:uuid>/new/<str:kind>/", management.create_activity, name="activity-create"),
    path("contests/", activities.list_contests, name="contest-list"),
    path("contests/new/", management.create_contest, name="contest-create"),
    path("activities/<uuid:uuid>/", include(activity_patterns)),
]
