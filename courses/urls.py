from django.urls import include, path

from courses.views import courses, enrollments, rosters

# The URL paths are public and stay, although the code uses other terms: classes/ is courses,
# people/ is enrollments, and trust/ is the consent to password resets.
course_patterns = [
    path("people/", enrollments.list_enrollments, name="enrollment-list"),
    path("people/change/", enrollments.update_enrollments, name="enrollment-update"),
    path("settings/", courses.edit_course, name="course-settings"),
    path("roster/", rosters.import_roster, name="roster-import"),
    path("passwords/", rosters.reset_passwords, name="course-password-reset"),
]
urlpatterns = [
    path("classes/new/", courses.create_course, name="course-create"),
    path("classes/join/", enrollments.join_course, name="course-join"),
    path("classes/leave/", enrollments.leave_course, name="course-leave"),
    path("classes/invitations/", enrollments.respond_to_invitation, name="invitation-respond"),
    path("classes/trust/", enrollments.set_password_reset_consent, name="password-reset-consent"),
    path("classes/<uuid:uuid>/", include(course_patterns)),
]
