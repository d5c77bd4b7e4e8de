from django.urls import path

from academy.learn.samples import views

urlpatterns = [
    path("samples/job/", views.job, name="sample_job"),
    path("samples/run/", views.run, name="sample_run"),
]
