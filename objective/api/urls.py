from django.urls import path

from objective.api import attempts, questions

# The URL paths are public and stay, although the code calls these problems papers, and their
# submissions attempts.
urlpatterns = [
    path("problems/submissions", attempts.AttemptListView.as_view()),
    path(
        "problems/submissions/<uuid:id>",
        attempts.AttemptDetailView.as_view(),
        name="api-attempt-detail",
    ),
    path(
        "problems/<str:id>/submit", attempts.AttemptCreateView.as_view(), name="api-attempt-create"
    ),
    path(
        "problems/<str:id>/questions",
        questions.QuestionListView.as_view(),
        name="api-question-list",
    ),
    path("problems/<str:id>/questions/<uuid:qid>", questions.QuestionDetailView.as_view()),
]
