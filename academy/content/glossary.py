"""The glossary: a file for each language, with a heading for each term."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from academy.content.files import composed, read_text
from academy.content.folders import page_files, shown_languages
from academy.content.languages import worded
from academy.content.links import Link, Linker, Locate
from academy.content.markdown.parser import Block, parse_blocks
from academy.content.markdown.raw_html import text_of
from academy.content.markdown.rendering import Renderer
from academy.content.records import ContentError, Problem, Term
from academy.content.text import fold

_ORIGINAL = re.compile(r"<!--\s*term:?\s+(\S+)\s*-->")


@dataclass(frozen=True)
class Glossary:
    # By language, in alphabetical order.
    terms: Mapping[str, tuple[Term, ...]]
    problems: tuple[Problem, ...]
    links: Mapping[Path, tuple[Link, ...]]


def read_glossary(directory: Path, locate: Locate) -> Glossary:
    written = page_files(directory)
    files = {language: written[language] for language in shown_languages(written)}
    problems: list[Problem] = []
    found: dict[str, dict[str, Term]] = {}
    links = {}
    for language, path in files.items():
        renderer = Renderer(path, Linker(directory, language, locate=locate))
        try:
            found[language] = _terms(parse_blocks(composed(read_text(path)), {}), renderer)
        except ContentError as error:
            problems.append(error.problem_in(path))
        problems += renderer.problems
        links[path] = tuple(renderer.linker.links)
    terms = {}
    for language, own in found.items():
        others = {code: theirs for code, theirs in found.items() if code != language}
        for key in sorted({key for theirs in others.values() for key in theirs} - own.keys()):
            message = worded(
                "The term `{key}` is missing here. Add it under a heading that ends in `<!-- term {key} -->`.", key=key
            )
            problems.append(Problem(files[language], 1, message, "warning"))
        paired = (_paired(term, others) for term in own.values())
        terms[language] = tuple(sorted(paired, key=lambda term: fold(term.name).lstrip("_")))
    return Glossary(terms, tuple(problems), links)


def _terms(blocks: list[Block], renderer: Renderer) -> dict[str, Term]:
    starts = [index for index, block in enumerate(blocks) if block.heading_level == 2]
    terms = {}
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        heading = blocks[start]
        original = _ORIGINAL.search(heading.tokens[1].content)
        key = original[1] if original else heading.first.meta["anchor"]
        html = renderer.html(blocks[start + 1 : end])
        if key in terms or not html:
            twice = worded("The term `{key}` is defined twice. Remove one.", key=key)
            undefined = worded("The term `{key}` has no definition. Write one under its heading.", key=key)
            renderer.problems.append(Problem(renderer.path, heading.line, twice if html else undefined))
        else:
            terms[key] = Term(key, heading.text, html, text_of(html))
    return terms


def _paired(term: Term, others: Mapping[str, Mapping[str, Term]]) -> Term:
    """Add the term's name in the first other language that defines it."""
    language = next((language for language, terms in others.items() if term.id in terms), None)
    if language is None or fold(name := others[language][term.id].name) == fold(term.name):
        return term
    return replace(term, other_name=name, other_language=language)
