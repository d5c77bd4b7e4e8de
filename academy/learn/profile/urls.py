from django.urls import path

from academy.learn.profile import review, views

urlpatterns = [
    path("me/", views.me, name="me"),
    path("me/attempts/", views.my_attempts, name="my_attempts"),
    path("me/attempts/<int:attempt_id>/", views.my_attempt, name="my_attempt"),
    path("review/", review.review, name="review"),
    path("review/<str:lesson_id>/<str:question_id>/", review.review_answer, name="review_answer"),
    path("l/<str:lesson_id>/lives/", review.lives, name="lives"),
    path("l/<str:lesson_id>/read/", views.mark_read, name="mark_read"),
    path("l/<str:lesson_id>/report/", views.report_problem, name="report_problem"),
]
