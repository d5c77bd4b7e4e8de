from django.urls import path

from academy.classroom.lms import views

urlpatterns = [path("", views.arrive, name="lms_arrive")]
