from django.urls import include, path

from academy.learn.account import sign_in, views

urlpatterns = [
    path("accounts/settings/", views.edit_settings, name="account_settings"),
    path("accounts/export/", views.export_data, name="account_export"),
    path("accounts/delete/", views.delete_account, name="account_delete"),
    path("accounts/merge/", views.merge, name="account_merge"),
    path("accounts/start-fresh/", views.start_fresh, name="account_start_fresh"),
    path("accounts/link/<str:code>/", sign_in.use_link, name="account_link"),
    # These two stand in front of allauth's own, which need a mail server.
    path("accounts/password/reset/", sign_in.reset_password, name="account_reset_password"),
    path("accounts/email/", views.change_email, name="account_email"),
    path("accounts/", include("allauth.account.urls")),
    path("accounts/providers/", include("allauth.socialaccount.urls")),
]
