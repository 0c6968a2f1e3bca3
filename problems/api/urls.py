from django.urls import path

from . import packages, tags

urlpatterns = [
    path("problems/<str:id>/support-package", packages.SupportPackageView.as_view()),
    path(
        "problems/<str:id>/export", packages.BundleExportView.as_view(), name="api-problem-export"
    ),
    path(
        "problems/<str:id>/template",
        packages.ProblemTemplateView.as_view(),
        name="api-problem-template",
    ),
    path("tags", tags.TagListView.as_view()),
    path("tags/<int:id>", tags.TagDetailView.as_view()),
    path("tags/<int:id>/merge", tags.TagMergeView.as_view()),
]
