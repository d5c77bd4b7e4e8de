from django.urls import path

from academy.classroom.people import views

urlpatterns = [
    path("", views.people, name="people"),
    path("grant/", views.grant, name="people_grant"),
    path("<int:user_id>/", views.person, name="person"),
    path("<int:user_id>/revoke/", views.revoke, name="person_revoke"),
    path("<int:user_id>/membership/", views.set_membership, name="person_membership"),
    path("<int:user_id>/link/", views.issue_link, name="person_link"),
]
