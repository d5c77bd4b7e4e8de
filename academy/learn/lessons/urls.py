from django.urls import path

from academy.learn.lessons import views

urlpatterns = [
    path("l/<str:lesson_id>/", views.lesson_link, name="lesson_link"),
]
