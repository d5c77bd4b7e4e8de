from django.urls import path

from academy.learn.workbench import runtime

urlpatterns = [
    path("runtime/", runtime.current, name="runtime"),
    path("runtime/<str:digest>/<str:name>", runtime.file, name="runtime_file"),
]
