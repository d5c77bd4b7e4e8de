from django.urls import path

from academy.learn.tutoring import views

urlpatterns = [
    path("l/<str:lesson_id>/hints/", views.hint, name="take_hint"),
    path("l/<str:lesson_id>/tutor/", views.show, name="tutor"),
    path("l/<str:lesson_id>/tutor/ask/", views.ask, name="tutor_ask"),
    path("l/<str:lesson_id>/tutor/review/", views.review, name="tutor_review"),
    path("l/<str:lesson_id>/tutor/stop/", views.stop, name="tutor_stop"),
    path("l/<str:lesson_id>/tutor/clear/", views.clear, name="tutor_clear"),
]
