from django.urls import path

from academy.learn.tool_use import views

urlpatterns = [
    path("tool-use/", views.panel, name="tool_use"),
    path("tool-use/job/", views.job, name="tool_use_job"),
    path("tool-use/turn/", views.turn, name="tool_use_turn"),
    path("tool-use/watch/", views.watch, name="tool_use_watch"),
    path("tool-use/stop/", views.stop, name="tool_use_stop"),
]
