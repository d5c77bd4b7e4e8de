from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from academy.authoring.studio.folders import recover
from academy.content.library import current_library
from academy.studio.access import studio_view
from academy.studio.outline import drafts_in, sections_of, shelves_of

COURSES_PER_PAGE = 12


@studio_view
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    library = current_library()
    recover(library)
    library.refresh()
    page = Paginator(shelves_of(library), COURSES_PER_PAGE).get_page(request.GET.get("page"))
    drafts = drafts_in(library)
    context = {"page": page, "drafts": drafts, "sections": list(sections_of(library, page, drafts))}
    return render(request, "studio/overview.html", context)
