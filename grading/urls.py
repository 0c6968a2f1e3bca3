from django.urls import include, path

from grading.views import activity_grades, gradebook, similarity

# The URL paths are public and stay, although the code uses other terms: classes/ is courses, marks/
# is grades, and scripts/ is attempts.
course_patterns = [
    path("gradebook/", gradebook.show_gradebook, name="gradebook"),
    path("gradebook.<str:extension>", gradebook.export_gradebook, name="gradebook-export"),
    path("students/<row:user_id>/", gradebook.show_student_grades, name="student-grades"),
]
activity_patterns = [
    path("marks/", activity_grades.show_activity_grades, name="activity-grades"),
    path(
        "marks.<str:extension>",
        activity_grades.export_activity_grades,
        name="activity-grades-export",
    ),
    path("marks/<row:user_id>/", activity_grades.grade_participant, name="participant-grades"),
    path("scripts/<uuid:attempt_uuid>/", activity_grades.review_attempt, name="attempt-review"),
    path("similarity/", similarity.list_similar_pairs, name="similarity"),
    path("similarity/<str:label>/", similarity.list_similar_pairs, name="similarity"),
    path(
        "similarity/<str:label>/<row:left_id>/<row:right_id>/",
        similarity.compare_submissions,
        name="similarity-compare",
    ),
]
urlpatterns = [
    path("classes/<uuid:uuid>/", include(course_patterns)),
    path("activities/<uuid:uuid>/", include(activity_patterns)),
]
