"""One attempt's report: its code, its verdict, and the change from the Check before."""

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from academy.accounts.roles import learners_visible_to, role_required
from academy.content.diffs import hunks_between
from academy.content.library import current_library
from academy.content.markdown.code import code_html
from academy.progress.attempts import attempts_at
from academy.progress.models import Attempt
from academy.reports import cells

_NEIGHBOURS = 10


@never_cache
@role_required("instructor")
@require_safe
def attempt(request: HttpRequest, attempt_id: int) -> HttpResponseBase:
    visible = Attempt.objects.filter(Exists(learners_visible_to(request.user).filter(pk=OuterRef("user"))))
    found = get_object_or_404(visible.select_related("user", "detail"), pk=attempt_id)
    siblings = attempts_at(found.user, found.lesson_id)
    history = list(siblings.reverse().values_list("pk", "passed"))
    place = history.index((found.pk, found.passed))
    before = siblings.select_related("detail").get(pk=history[place - 1][0]) if place else None
    library = current_library()
    lesson = library.lesson(found.lesson_id)
    files = lesson.exercise if lesson else None
    # A first attempt is compared with the starter, unless the exercise has changed since.
    starter = files.starter if files and files.digest == found.exercise_digest else None
    earlier = before.source if before else starter
    context = {
        "attempt": found,
        "lesson": lesson,
        "lesson_title": cells.lesson_title(library, found.lesson_id),
        "number": place + 1,
        "total": len(history),
        "neighbours": list(enumerate(history, start=1))[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1],
        "before": before,
        "hunks": None if earlier is None else hunks_between(earlier, found.source),
        "code": mark_safe(code_html(found.source, "python")),
    }
    with timezone.override(found.user.zone):
        return render(request, "reports/attempt.html", context)
