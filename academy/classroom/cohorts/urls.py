from django.urls import path

from academy.classroom.assignments import views as assignments
from academy.classroom.cohorts import views
from academy.classroom.lms import views as lms
from academy.classroom.marks import views as marks
from academy.classroom.reminders import views as reminders
from academy.classroom.rosters import views as rosters

urlpatterns = [
    path("", views.cohort_list, name="cohorts"),
    path("<int:cohort_id>/", views.cohort_detail, name="cohort"),
    path("<int:cohort_id>/settings/", views.edit, name="cohort_settings"),
    path("<int:cohort_id>/code/", views.replace_code, name="cohort_replace_code"),
    path("<int:cohort_id>/delete/", views.delete, name="cohort_delete"),
    path("<int:cohort_id>/assign/", views.assign, name="cohort_assign"),
    path("<int:cohort_id>/assignments/<int:assignment_id>/remove/", assignments.remove, name="cohort_unassign"),
    path("<int:cohort_id>/assignments/<int:assignment_id>/", assignments.edit, name="cohort_assignment"),
    path("<int:cohort_id>/assign/<str:course_id>/", assignments.create, name="cohort_new_assignment"),
    path("<int:cohort_id>/marks/", marks.marks, name="cohort_marks"),
    path("<int:cohort_id>/marks/<int:assignment_id>/<int:user_id>/", marks.mark, name="cohort_mark"),
    path("<int:cohort_id>/learners/<int:user_id>/forget/", marks.forget, name="cohort_forget_learner"),
    path("<int:cohort_id>/behind/", reminders.behind, name="cohort_behind"),
    path("<int:cohort_id>/mail/", reminders.send, name="cohort_send_mail"),
    path("<int:cohort_id>/lms/", lms.connections, name="cohort_lms"),
    path("<int:cohort_id>/import/", rosters.preview, name="cohort_import"),
    path("<int:cohort_id>/import/confirm/", rosters.confirm, name="cohort_import_confirm"),
    path("<int:cohort_id>/links/", views.print_links, name="cohort_links"),
    path("<int:cohort_id>/learners/<int:user_id>/link/", views.reset_password, name="cohort_reset_password"),
    path("<int:cohort_id>/learners/<int:user_id>/remove/", views.remove, name="cohort_remove_learner"),
    path(
        "<int:cohort_id>/invitations/<int:invitation_id>/withdraw/",
        views.withdraw_invitation,
        name="cohort_withdraw_invitation",
    ),
]
