from django.urls import path

from discussion.views import actions, editorials, threads

urlpatterns = [
    path("problems/<str:reference>/discussion/", threads.thread_list, name="thread-list"),
    path(
        "problems/<str:reference>/discussion/lock/", actions.discussion_lock, name="discussion-lock"
    ),
    path(
        "problems/<str:reference>/editorial/", editorials.editorial_detail, name="editorial-detail"
    ),
    path(
        "problems/<str:reference>/editorial/edit/", editorials.editorial_edit, name="editorial-edit"
    ),
    path("posts/<uuid:uuid>/", threads.post_detail, name="post-detail"),
    path("posts/<uuid:uuid>/edit/", threads.post_edit, name="post-edit"),
    path("posts/<uuid:uuid>/act/", actions.post_action, name="post-action"),
]
