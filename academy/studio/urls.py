from django.urls import include, path, re_path

from academy.studio.views import changes, editor, files, history, lessons, overview, problems, withdrawals

_of_a_lesson_or_course = [
    path("changes/", changes.changes, name="studio_changes"),
    path("changes/resolve/", changes.resolve, name="studio_resolve"),
    path("changes/discard/", changes.discard, name="studio_discard"),
    path("history/", history.history, name="studio_history"),
    path("history/<int:number>/", history.version, name="studio_version"),
    path("withdraw/", withdrawals.withdraw_subject, name="studio_withdraw"),
    path("put-back/", withdrawals.put_subject_back, name="studio_put_back"),
    path("files/add/", files.add, name="studio_add_file"),
    path("files/remove/", files.remove, name="studio_remove_file"),
]

urlpatterns = [
    path("", overview.overview, name="studio"),
    path("new-lesson/", lessons.new_lesson, name="studio_new_lesson"),
    path("new-course/", lessons.new_course, name="studio_new_course"),
    path("problems/", problems.problems, name="studio_problems"),
    path("problems/<int:pk>/", problems.problem, name="studio_problem"),
    path("courses/<str:subject_id>/", editor.edit, {"kind": "course"}, name="studio_course"),
    path("lessons/<str:subject_id>/", editor.edit, {"kind": "lesson"}, name="studio_lesson"),
    path("lessons/<str:lesson_id>/rename/", lessons.rename, name="studio_rename"),
    path("lessons/<str:lesson_id>/position/", lessons.position, name="studio_position"),
    path("lessons/<str:lesson_id>/exercise/", files.exercise, name="studio_add_exercise"),
    path("lessons/<str:lesson_id>/images/", files.upload, name="studio_upload"),
    path("lessons/<str:lesson_id>/images/<path:name>", files.image, name="studio_image"),
    re_path(r"^(?P<kind>lesson|course)s/(?P<subject_id>[^/]+)/", include(_of_a_lesson_or_course)),
]
