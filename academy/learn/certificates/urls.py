from django.urls import path

from academy.learn.certificates import views

urlpatterns = [
    path("me/certificates/", views.mine, name="my_certificates"),
    path("me/certificates/<int:certificate_id>/", views.own, name="my_certificate"),
    path("certificates/<str:code>/", views.verify, name="certificate"),
]
