from django.urls import path

from academy.learn.playground import checkup, views

urlpatterns = [
    path("playground/", views.playground, name="playground"),
    path("playground/job/", views.job, name="playground_job"),
    path("playground/turn/", views.turn, name="playground_turn"),
    path("playground/download/", views.download, name="playground_download"),
    path("playground/check-up/", checkup.check_up, name="playground_checkup"),
]
