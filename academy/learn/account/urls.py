from django.urls import include, path, re_path

from academy.learn.account import connect, domains, sign_in, views

urlpatterns = [
    path("accounts/settings/", views.edit_settings, name="account_settings"),
    path("accounts/export/", views.export_data, name="account_export"),
    path("accounts/delete/", views.delete_account, name="account_delete"),
    path("accounts/merge/", views.merge, name="account_merge"),
    path("accounts/start-fresh/", views.start_fresh, name="account_start_fresh"),
    path("accounts/link/<str:code>/", sign_in.use_link, name="account_link"),
    path("accounts/storage-keys/", views.storage_keys, name="account_storage_keys"),
    path("accounts/signup/link/", domains.request_sign_up, name="account_request_signup"),
    path("connect/", connect.connect, name="connect"),
    path("connect/tokens/", connect.create_token, name="create_token"),
    path("connect/tokens/<int:token_id>/revoke/", connect.revoke, name="revoke_token"),
    # These stand in front of allauth's own.
    path("accounts/login/", sign_in.sign_in, name="account_login"),
    path("accounts/signup/", sign_in.sign_up, name="account_signup"),
    path("accounts/logout/", sign_in.sign_out, name="account_logout"),
    path("accounts/password/change/", sign_in.change_password, name="account_change_password"),
    path("accounts/password/set/", sign_in.set_password, name="account_set_password"),
    path("accounts/password/reset/", sign_in.reset_password, name="account_reset_password"),
    re_path(
        r"^accounts/password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        sign_in.reset_password_from_key,
        name="account_reset_password_from_key",
    ),
    path("accounts/email/", sign_in.change_email, name="account_email"),
    re_path(r"^accounts/confirm-email/(?P<key>[-:\w]+)/$", sign_in.confirm_email, name="account_confirm_email"),
    path("accounts/", include("allauth.account.urls")),
    path("accounts/providers/", include("allauth.socialaccount.urls")),
]
