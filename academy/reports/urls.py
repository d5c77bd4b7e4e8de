"""The routes under reports/."""

from django.urls import path

from academy.reports import attempt, funnel, gradebook, learner, lesson, lesson_health, overview, regrade, stuck

urlpatterns = [
    path("", overview.overview, name="reports"),
    path("funnel/", funnel.funnel, name="report_funnel"),
    path("gradebook/", gradebook.gradebook, name="report_gradebook"),
    path("stuck/", stuck.stuck, name="report_stuck"),
    path("learners/<int:user_id>/", learner.learner, name="report_learner"),
    path("attempts/<int:attempt_id>/", attempt.attempt, name="report_attempt"),
    path("lessons/", lesson_health.lessons, name="report_lessons"),
    path("lessons/<str:lesson_id>/", lesson.lesson, name="report_lesson"),
    path("lessons/<str:lesson_id>/regrade/", regrade.preview, name="report_regrade"),
    path("lessons/<str:lesson_id>/regrade/grade/", regrade.grade_more, name="report_regrade_grade"),
    path("lessons/<str:lesson_id>/regrade/apply/", regrade.apply, name="report_regrade_apply"),
    path("problems/<int:report_id>/resolve/", lesson.resolve_problem, name="report_resolve_problem"),
]
