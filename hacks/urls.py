from django.urls import include, path

from hacks.views import contests, hacks, moderation, practice

problem_patterns = [
    path("", practice.hack_list, name="problem-hack-list"),
    path("manage/", practice.manage_hacks, name="problem-hack-manage"),
    path("solutions/", practice.target_list, name="problem-hack-target-list"),
    path(
        "solutions/<int:submission_id>/", practice.target_detail, name="problem-hack-target-detail"
    ),
]
contest_patterns = [
    path("", contests.hack_list, name="contest-hack-list"),
    path("<str:label>/", contests.target_list, name="contest-hack-target-list"),
    path(
        "<str:label>/<int:submission_id>/",
        contests.target_detail,
        name="contest-hack-target-detail",
    ),
]
urlpatterns = [
    path("problems/<str:reference>/hacks/", include(problem_patterns)),
    path("activities/<uuid:uuid>/hacks/", include(contest_patterns)),
    path("hacks/<uuid:uuid>/", hacks.hack_detail, name="hack-detail"),
    path("hacks/<uuid:uuid>/input/", hacks.download_input, name="hack-input"),
    path("hacks/<uuid:uuid>/rule/", moderation.moderate_hack, name="hack-moderate"),
]
