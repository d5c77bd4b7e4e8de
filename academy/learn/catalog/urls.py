from django.urls import path

from academy.learn.catalog import views

urlpatterns = [
    path("", views.catalog, name="catalog"),
    path("courses/<str:course_id>/", views.course, name="course"),
    path("practise-again/<str:course_id>/", views.practise, name="practise_again"),
    path("search/", views.search, name="search"),
    path("glossary/", views.glossary, name="glossary"),
]
