from django.urls import path

from ratings import views

urlpatterns = [
    path("ratings/", views.rating_list, name="rating-list"),
    path("activities/<uuid:uuid>/rating/", views.contest_rating, name="contest-rating"),
    # The @ prevents a browser from resolving a name such as ".." as a relative path segment.
    path("users/@<path:username>/", views.user_profile, name="user-profile"),
]
