"""Download as a repository: the author's project files around the code that the learner wrote."""

import re
from collections.abc import Mapping

from django.utils.translation import get_language

from academy.accounts.models import User
from academy.content.records import ExerciseFiles
from academy.grading.records import Repository
from academy.learn.workbench.download import requirements_of, with_guarded_run
from academy.progress.attempts import attempts_at

_TRANSLATED_README = re.compile(r"README\.[\w-]+\.md")
# Lessons are read without their hidden files, so an author writes `dot-gitignore`.
_DOT = re.compile(r"(^|/)dot-")


def repository_files(
    repository: Repository, files: ExerciseFiles, source: str, user: User | None, *, http: bool
) -> dict[str, str]:
    """By path, in one folder that has the repository's name."""
    added = {
        **{path: files.support[name] for path, name in repository.support.items()},
        **(_passed_code(user, repository.lessons) if user else {}),
        "server.py": with_guarded_run(source, http=http),
    }
    project = {"requirements.txt": requirements_of("\n".join(added.values())), **_authored(files.repository), **added}
    return {f"{repository.name}/{path}": text for path, text in project.items()}


def _authored(files: Mapping[str, str]) -> dict[str, str]:
    authored = {_DOT.sub(r"\1.", path): text for path, text in files.items() if not _TRANSLATED_README.fullmatch(path)}
    if readme := files.get(f"README.{get_language()}.md"):
        authored["README.md"] = readme
    return authored


def _passed_code(user: User, lessons: Mapping[str, str]) -> dict[str, str]:
    latest = {
        path: attempts_at(user, lesson_id).filter(passed=True).values_list("detail__source", flat=True).first()
        for path, lesson_id in lessons.items()
    }
    return {path: source for path, source in latest.items() if source}
