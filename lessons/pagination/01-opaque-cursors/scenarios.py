from collections.abc import Iterator

from academy.grading.case import Case


def every_page(case: Case) -> Iterator[None]:
    sizes = case.each([3, 3, 1], [[0], [3], [3, 3], [3, 3, 3, 3, 2]])
    # Neither the ids nor the titles are in order, so sorting the list changes it.
    photos = [{"id": 50 - n, "title": f"{'ZAM'[n % 3]} street {n}"} for n in range(sum(sizes))]
    case.seed({"archive.photos": photos})
    pages = case.pages("resources/list", most=len(sizes) + 1)
    yield
    pages.require_end().require_match("sizes", sizes)
    pages.require_match("items", [{"uri": f"photo://{photo['id']}", "name": photo["title"]} for photo in photos])
