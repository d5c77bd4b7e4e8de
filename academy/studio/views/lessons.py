"""Creating, renaming, moving and reordering lessons and courses."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from academy.accounts.submissions import idempotent, once
from academy.content.languages import offered_languages
from academy.content.library import current_library
from academy.studio.access import editor_url, history_url, signature_for, studio_view, subject_or_404
from academy.studio.creating import start_course, start_lesson
from academy.studio.forms import NewCourseForm, NewLessonForm, RenameForm, courses_to_add_to
from academy.studio.moving import rename_lesson, reorder
from academy.studio.workspace import Subject

_form_methods = require_http_methods(["GET", "HEAD", "POST"])


@studio_view
@_form_methods
@once
def new_lesson(request: HttpRequest) -> HttpResponse:
    library = current_library()
    if not courses_to_add_to(library, library.roots):
        return redirect("studio_new_course")
    initial = {"course": request.GET.get("course")}
    form = NewLessonForm(request.POST or None, library=library, language=request.LANGUAGE_CODE, initial=initial)
    if not form.is_valid():
        return render(request, "studio/new_lesson.html", {"form": form})
    data = form.cleaned_data
    signature = signature_for(request, Subject(library, "course", data["course"]))
    subject = start_lesson(
        library, data["course"], data["id"], form.title, exercise=data["exercise"], signature=signature
    )
    return redirect(editor_url(subject))


@studio_view
@_form_methods
@once
def new_course(request: HttpRequest) -> HttpResponse:
    library = current_library()
    form = NewCourseForm(request.POST or None, library=library, language=request.LANGUAGE_CODE)
    if not form.is_valid():
        return render(request, "studio/new_course.html", {"form": form})
    subject = start_course(library, form.cleaned_data["id"], form.title, signature_for(request))
    messages.success(request, _("Describe the course and publish its text. Then add its first lesson."))
    return redirect(editor_url(subject))


@studio_view
@_form_methods
@once
def rename(request: HttpRequest, lesson_id: str) -> HttpResponse:
    subject = subject_or_404("lesson", lesson_id)
    if not subject.exists():
        return redirect(history_url(subject))
    workspace = subject.read()
    form = RenameForm(request.POST or None, workspace=workspace, language=request.LANGUAGE_CODE)
    if not form.is_valid():
        return render(request, "studio/rename.html", {"subject": subject, "workspace": workspace, "form": form})
    signature = signature_for(request, subject)
    if any(map(form.changed, form.fields)):
        titles = {language: form.changed(f"title_{language}") for language in offered_languages()}
        rename_lesson(subject, signature, titles=titles, course_id=form.changed("course"), slug=form.changed("slug"))
        messages.success(request, _("Saved. Learners keep their progress, and old links still work."))
    else:
        messages.info(request, _("Nothing was changed"))
    return redirect(editor_url(subject) if subject.exists() else "studio")


@studio_view
@require_POST
@idempotent("It names a place in the course, not a step.")
def position(request: HttpRequest, lesson_id: str) -> HttpResponse:
    subject, place = subject_or_404("lesson", lesson_id), request.POST.get("position", "")
    if not (place.isdecimal() and len(place) < 6):
        return HttpResponseBadRequest()
    signature_for(request, subject)
    reorder(subject, int(place))
    return redirect(f"{reverse('studio')}?{urlencode({'page': request.POST.get('page', 1)})}#lesson-{lesson_id}")
