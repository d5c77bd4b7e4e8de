from django.urls import path

from academy.learn.lessons import views

urlpatterns = [
    path("courses/<path:prefix>/<str:lesson_id>/", views.lesson, name="lesson"),
    path("l/<str:lesson_id>/", views.lesson_link, name="lesson_link"),
    path("l/<str:lesson_id>/questions/<str:question_id>/", views.answer, name="lesson_answer"),
]
