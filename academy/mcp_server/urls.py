from django.urls import re_path

from academy.mcp_server import views

# People type it with a slash too, and a client would not follow a redirect of its POST.
urlpatterns = [re_path(r"^mcp/?$", views.endpoint, name="mcp")]
