from django.urls import path

from academy.learn.catalog import views

urlpatterns = [
    path("", views.catalog, name="catalog"),
]
