from django.urls import path

from academy.learn.workbench import drafts, toolbar, views
from academy.progress.drafts import history_of, rivals_of

urlpatterns = [
    path("workbench/<str:lesson_id>/check/", views.check, name="workbench_check"),
    path("workbench/<str:lesson_id>/outcome/", views.outcome, name="workbench_outcome"),
    path("workbench/<str:lesson_id>/run/", views.run, name="workbench_run"),
    path("workbench/<str:lesson_id>/job/", views.job, name="workbench_job"),
    path("workbench/<str:lesson_id>/attempts/", toolbar.attempts, name="workbench_attempts"),
    path("workbench/<str:lesson_id>/attempts/<int:attempt_id>/", toolbar.attempt, name="workbench_attempt"),
    path("workbench/<str:lesson_id>/solution/", toolbar.solution, name="workbench_solution"),
    path("workbench/<str:lesson_id>/download/", toolbar.download, name="workbench_download"),
    path("queue/", views.place_in_queue, name="place_in_queue"),
    path("drafts/<str:name>/", drafts.draft, name="draft"),
    path("drafts/<str:name>/history/", drafts.history, name="draft_history"),
    path("drafts/<str:name>/history/<int:pk>/", drafts.other_text, {"texts_of": history_of}, name="draft_replaced"),
    path("drafts/<str:name>/rivals/<int:pk>/", drafts.other_text, {"texts_of": rivals_of}, name="draft_rival"),
]
