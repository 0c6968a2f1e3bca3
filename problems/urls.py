from django.urls import path

from . import views

# The URL path pictures/ is public and stays, although the code calls them statement images.
urlpatterns = [
    path("pictures/<uuid:uuid>", views.serve_statement_image, name="statement-image"),
    path("problems/<str:reference>/inputs.zip", views.download_inputs, name="problem-inputs"),
]
