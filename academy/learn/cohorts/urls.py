from django.urls import path

from academy.learn.cohorts import views

urlpatterns = [
    path("join/", views.enter_code, name="join"),
    path("join/<str:code>/", views.join, name="join_cohort"),
    path("me/cohorts/<int:cohort_id>/", views.my_marks, name="my_marks"),
    path("accounts/mail/<str:token>/", views.mail_choice, name="cohort_mail_choice"),
    path("accounts/cohorts/<int:cohort_id>/leave/", views.leave, name="leave_cohort"),
    path("accounts/cohorts/<int:cohort_id>/invitation/", views.answer_invitation, name="answer_invitation"),
]
