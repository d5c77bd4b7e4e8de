"""Problems as a terminal shows them."""

from pathlib import Path

from academy.content.records import Problem


def short_path(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def problem_line(problem: Problem) -> str:
    """In the form that editors turn into a link. What a lesson or its code says cannot drive the terminal."""
    line = f"{short_path(problem.file)}:{problem.line}: {problem.severity}: {problem.message}"
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)
