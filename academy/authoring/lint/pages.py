"""A lesson is whole, and says the same in every language."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from academy.content.folders import LessonFolder, page_files
from academy.content.languages import offered_languages, worded
from academy.content.questions import Question
from academy.content.records import Page, Problem


def check_pages(folder: LessonFolder) -> Iterator[Problem]:
    files = page_files(folder.directory)
    if not files and folder.directory.name == "support":
        advice = _("Modules that a course's lessons share go in `_support`. Rename this folder.")
        yield Problem(folder.directory, 1, advice)
    elif not files:
        wanted = folder.directory / f"{offered_languages()[0]}.md"
        yield Problem(wanted, 1, _("This folder has no lesson. Add this file, or remove the folder."))
    for language in offered_languages():
        if files and language not in files:
            missing = worded("The lesson has no translation. Add `{language}.md` beside this file.", language=language)
            yield Problem(next(iter(files.values())), 1, missing, "warning")
    pages = list(folder.pages.values())
    for page in pages:
        yield from _check_explanations(page)
        yield from _check_task(page, folder)
    for translation in pages[1:]:
        yield from _compare_headers(folder, pages[0], translation)
        yield from _compare(pages[0], translation)
        yield from _compare_requests(pages[0], translation)


def _check_explanations(page: Page) -> Iterator[Problem]:
    for question in page.questions:
        if question.kind in ("one", "several", "predict"):
            explained = all(option.explanation_html for option in question.options)
            fix = _("Put an indented `> reason` under each option.")
        else:
            explained = bool(question.explanation_html) or all(
                item.explanation_html for item in question.slots or question.options
            )
            fix = _("Put a `> reason` after its list, or an indented one under each item.")
        if not explained:
            yield Problem(
                page.path,
                question.line,
                worded("`{id}` lacks an explanation. {fix}", id=question.id, fix=fix),
                "warning",
            )


def _check_task(page: Page, folder: LessonFolder) -> Iterator[Problem]:
    if folder.exercise and not page.task_html:
        yield Problem(page.path, 1, _("The exercise has no task. Add a section marked `<!-- task -->`."), "warning")
    if folder.exercise and not page.hints_html:
        yield Problem(page.path, 1, _("The exercise has no hints. Add a list marked `<!-- hints -->`."), "warning")
    if page.task_html and not folder.exercise and not folder.faults:
        yield Problem(page.path, 1, _("The task has no exercise, so it is never shown. Add its files."), "warning")
    if page.user_requests and not folder.exercise and not folder.faults:
        message = _("The requests have no exercise, so they are never shown. Add its files, or remove them.")
        yield Problem(page.path, 1, message, "warning")


def _compare_headers(folder: LessonFolder, original: Page, translation: Page) -> Iterator[Problem]:
    first, second = (folder.pages.headers[page.language] for page in (original, translation))
    if first.id != second.id:
        message = worded("The id is `{id}` in {file}. Use the same here.", id=first.id, file=original.path.name)
        yield Problem(translation.path, second.front_matter.line("id"), message)
    if first.lab != second.lab and all("lab" in header.front_matter.entries for header in (first, second)):
        message = worded("`lab` is not as in {file}. Make them the same.", file=original.path.name)
        yield Problem(translation.path, second.front_matter.line("lab"), message)


def _compare(original: Page, translation: Page) -> Iterator[Problem]:
    name = original.path.name
    theirs = {question.id: question for question in original.questions}
    for question in translation.questions:
        if (other := theirs.pop(question.id, None)) is None:
            message = worded(
                "{name} has no question `{id}`. Add it there, or correct the id.", name=name, id=question.id
            )
            yield Problem(translation.path, question.line, message)
        elif _key(other) != _key(question):
            message = worded(
                "`{id}` is not answered as on line {line} of {name}. Give both the same kind, the same "
                "answers in the same order, and the same ticks.",
                id=question.id,
                line=other.line,
                name=name,
            )
            yield Problem(translation.path, question.line, message)
    for question in theirs.values():
        message = worded(
            "The question `{id}`, on line {line} of {name}, is missing here. Translate it.",
            id=question.id,
            line=question.line,
            name=name,
        )
        yield Problem(translation.path, 1, message)
    (hints, samples), (their_hints, their_samples) = _counts(translation), _counts(original)
    if hints != their_hints:
        yield Problem(
            translation.path,
            1,
            worded(
                "This has {hints} hints and {name} has {their_hints}. Make them agree.",
                hints=hints,
                name=name,
                their_hints=their_hints,
            ),
        )
    if samples != their_samples:
        message = worded(
            "This has {samples} runnable samples and {name} has {their_samples}. Make them agree.",
            samples=samples,
            name=name,
            their_samples=their_samples,
        )
        yield Problem(translation.path, 1, message)


def _compare_requests(original: Page, translation: Page) -> Iterator[Problem]:
    if len(translation.user_requests) != len(original.user_requests):
        message = worded(
            "This has {requests} requests and {name} has {their_requests}. Make them agree.",
            requests=len(translation.user_requests),
            name=original.path.name,
            their_requests=len(original.user_requests),
        )
        yield Problem(translation.path, 1, message)


def _key(question: Question) -> object:
    """What marking depends on. The words accepted in a gap may be translated."""
    options = [(option.id, option.correct) for option in question.options]
    slots = [slot.accepted if question.kind == "match" else None for slot in question.slots]
    return question.kind, options, slots


def _counts(page: Page) -> tuple[int, int]:
    return len(page.hints_html), sum(sample.runnable for sample in page.samples)
