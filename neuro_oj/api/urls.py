from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from . import problem_imports, problems
from .exception_handler import route_not_found

urlpatterns = [
    # Must be first, since `problems/<str:id>` would also match `problems/submissions`.
    path("", include("objective.api.urls")),
    path("", include("contests.api.urls")),
    path("", include("accounts.api.urls")),
    path("problems", problems.ProblemListView.as_view()),
    path("problems/import", problem_imports.PackageImportView.as_view()),
    path("problems/import-bundle", problem_imports.BundleImportView.as_view()),
    path("problems/<str:id>", problems.ProblemDetailView.as_view(), name="api-problem-detail"),
    path("problems/<str:id>/test-data", problem_imports.TestDataUploadView.as_view()),
    path("", include("judging.api.urls")),
    path("", include("problems.api.urls")),
    path("schema", SpectacularAPIView.as_view(), name="schema"),
    path("docs", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
    re_path("", route_not_found),
]
