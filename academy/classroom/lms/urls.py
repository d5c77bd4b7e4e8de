"""A platform is told each of these once, so they have no language prefix."""

from django.urls import path

from academy.classroom.lms import launches

urlpatterns = [
    path("login/", launches.login, name="lti_login"),
    path("launch/", launches.launch, name="lti_launch"),
    path("choose/", launches.choose, name="lti_choose"),
    path("keys/", launches.keys, name="lti_keys"),
]
