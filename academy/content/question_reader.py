"""Questions, out of the Markdown that follows their marker."""

import hashlib
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from django.utils.translation import gettext_lazy as _
from markdown_it.token import Token

from academy.content.front_matter import ID_RULE, is_id
from academy.content.languages import worded
from academy.content.markdown.markers import Marker, is_answer_list
from academy.content.markdown.parser import Block, line_of, parse_blocks
from academy.content.markdown.rendering import Renderer
from academy.content.questions import Kind, Option, Question, Slot
from academy.content.records import ContentError
from academy.content.samples import Claim, SampleReader, is_sample_part

_KINDS: tuple[Kind, ...] = get_args(Kind)
_GAP = re.compile(r"(?<!_)_{3,}(?!_)")
# Digits pass through Markdown and every highlighter in one piece, which underscores do not.
_GAP_STAND_IN = "8642097531"
_ARROW = re.compile(r"\s(?:->|→)\s")
_NAME = re.compile(r"<!--\s*option:?\s+(\S+)\s*-->")


@dataclass(frozen=True)
class _Item:
    line: int
    checked: bool | None
    blocks: Sequence[Block]
    explanation: Sequence[Block]

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)

    @property
    def name(self) -> str:
        """What an author called it, so that its id outlives a change of wording."""
        comments = (_NAME.search(token.content) for token in self._tokens("html_inline", "html_block"))
        return next((found[1] for found in comments if found), "")

    @property
    def quotes(self) -> tuple[str, ...]:
        return tuple(token.content.strip() for token in self._tokens("code_inline", "fence"))

    def _tokens(self, *types: str) -> list[Token]:
        return [token for block in self.blocks for token in block.walk() if token.type in types]


class QuestionReader:
    def __init__(self, renderer: Renderer, samples: SampleReader, source: str, env: dict[str, Any]) -> None:
        self._renderer = renderer
        self._samples = samples
        self._lines = source.split("\n")
        self._env = env

    def read(self, marker: Marker, blocks: Sequence[Block]) -> Question:
        """Raises ContentError."""
        question_id, kind = _identify(marker)
        start = next((index for index, block in enumerate(blocks) if is_answer_list(block, marker)), None)
        if start is None:
            listed = kind in ("order", "gaps", "match")
            fix = (
                _("End it with a list.")
                if listed
                else _("End it with options such as `- [x] right` and `- [ ] wrong`.")
            )
            raise ContentError(
                marker.line,
                worded("The question `{question_id}` has no answers. {fix}", question_id=question_id, fix=fix),
            )
        if start == 0:
            raise ContentError(
                marker.line,
                worded("The question `{question_id}` asks nothing. Write it above its list.", question_id=question_id),
            )
        prompt = blocks[:start]
        items = [_item(item) for block in blocks[start:] if block.kind.endswith("list") for item in block.children]
        if empty := next((item for item in items if not item.text), None):
            raise ContentError(empty.line, _("This answer has no text. Write it, in backticks if it begins with `>`."))
        closing = blocks[-1].children if blocks[-1].kind == "blockquote" else []
        question = Question(question_id, kind, marker.line, "", explanation_html=self._renderer.html(closing))
        self._read_fences(question, prompt, items)
        if kind == "gaps":
            return self._gaps(question, prompt[0].line, blocks[start].line, items)
        if len(items) < 2:
            raise ContentError(
                blocks[start].line,
                worded("The question `{question_id}` has one answer. Add another.", question_id=question_id),
            )
        question = replace(question, prompt_html=self._renderer.html(prompt))
        return self._pairs(question, items) if kind == "match" else self._options(question, items)

    def _read_fences(self, question: Question, prompt: Sequence[Block], items: Sequence[_Item]) -> None:
        fences = [token for block in prompt for token in block.tokens if token.type == "fence"]
        if question.kind == "predict":
            claims = tuple(Claim(item.line, item.quotes, bool(item.checked)) for item in items)
            self._samples.read_prediction(fences, claims, question.line)
        elif part := next(filter(is_sample_part, fences), None):
            raise ContentError(
                line_of(part),
                _("Only a `predict` question runs code. Make it one, or keep only the language after these backticks."),
            )

    def _options(self, question: Question, items: Sequence[_Item]) -> Question:
        if question.kind != "order":
            _require_ticks(question, items)
        options: dict[str, Option] = {}
        for item in items:
            option_id = self._option_id(question, item, item.text)
            if option_id in options:
                raise ContentError(
                    item.line, _("This answer repeats another, so they cannot be told apart. Reword it.")
                )
            html, explanation = self._phrase(item.blocks), self._renderer.html(item.explanation)
            options[option_id] = Option(option_id, html, explanation, bool(item.checked))
        return replace(question, options=tuple(options.values()))

    def _pairs(self, question: Question, items: Sequence[_Item]) -> Question:
        options: dict[str, Option] = {}
        slots = []
        for item in items:
            left, right = _halves(item)
            option_id = self._option_id(question, item, "".join(token.content for token in right).strip())
            options.setdefault(option_id, Option(option_id, self._renderer.inline(right)))
            slots.append(Slot(self._renderer.inline(left), (option_id,), self._renderer.html(item.explanation)))
        return replace(question, options=tuple(options.values()), slots=tuple(slots))

    def _gaps(self, question: Question, first_line: int, list_line: int, items: Sequence[_Item]) -> Question:
        numbers = itertools.count()
        written = "\n" * (first_line - 1) + "\n".join(self._lines[first_line - 1 : list_line - 1]) + "\n"
        source, count = _GAP.subn(lambda _: f"{_GAP_STAND_IN}{next(numbers):03}", written)
        if count != len(items):
            raise ContentError(
                question.line,
                worded(
                    "The question `{id}` has {count} gaps and {answers} answers. Write `___` for each gap, and "
                    "one item of the list for each.",
                    id=question.id,
                    count=count,
                    answers=len(items),
                ),
            )
        html = self._renderer.html(parse_blocks(source, {"references": self._env.get("references", {})}))
        html = re.sub(rf"{_GAP_STAND_IN}(\d{{3}})", lambda gap: f'<span data-gap="{int(gap[1])}"></span>', html)
        slots = (Slot("", item.quotes or (item.text,), self._renderer.html(item.explanation)) for item in items)
        return replace(question, prompt_html=html, slots=tuple(slots))

    def _option_id(self, question: Question, item: _Item, text: str) -> str:
        """Made of what the learner sees anyway, so that it tells nothing of the option's place or truth."""
        return hashlib.sha256(f"{question.id}\n{item.name or text}".encode()).hexdigest()[:10]

    def _phrase(self, blocks: Sequence[Block]) -> str:
        if len(blocks) == 1 and blocks[0].kind == "paragraph":
            return self._renderer.inline(blocks[0].tokens[1].children or ())
        return self._renderer.html(blocks)


def with_ids_of(original: Question, translation: Question) -> Question:
    """The translation under the original's ids. Options pair up by name or text, and otherwise by their place."""
    if (original.kind, len(original.options)) != (translation.kind, len(translation.options)):
        return translation
    theirs = [option.id for option in original.options]
    kept = {option.id for option in translation.options}.intersection(theirs)
    free = iter(option_id for option_id in theirs if option_id not in kept)
    ids = {option.id: option.id if option.id in kept else next(free) for option in translation.options}
    options = tuple(replace(option, id=ids[option.id]) for option in translation.options)
    slots = translation.slots
    if translation.kind == "match":
        slots = tuple(replace(slot, accepted=(ids[slot.accepted[0]],)) for slot in slots)
    return replace(translation, options=options, slots=slots)


def _identify(marker: Marker) -> tuple[str, Kind]:
    if not marker.words:
        raise ContentError(marker.line, _("This question has no id. Write one, as in `<!-- question why-raise -->`."))
    if len(marker.words) > 2:
        raise ContentError(marker.line, _("A question's id is one word, and its kind another. Join the rest with `-`."))
    if not is_id(marker.words[0]):
        raise ContentError(
            marker.line, worded("`{id}` cannot be a question's id. {rule}", id=marker.words[0], rule=ID_RULE)
        )
    kind = marker.words[1].lower() if len(marker.words) > 1 else "one"
    if kind not in _KINDS:
        raise ContentError(
            marker.line,
            worded("`{kind}` is not a kind of question. Write one of: {names}.", kind=kind, names=", ".join(_KINDS)),
        )
    return marker.words[0], kind


def _item(item: Block) -> _Item:
    blocks = [block for block in item.children if block.kind != "blockquote"]
    explanation = [child for block in item.children if block.kind == "blockquote" for child in block.children]
    for block in explanation:
        # A tight list hides its own paragraphs' tags, and an explanation is shown apart from the list.
        block.first.hidden = block.tokens[-1].hidden = False
    return _Item(item.line, item.first.meta.get("checked"), blocks, explanation)


def _require_ticks(question: Question, items: Sequence[_Item]) -> None:
    if bare := next((item for item in items if item.checked is None), None):
        raise ContentError(bare.line, _("This option has no box. Begin it with `- [ ] ` or `- [x] `."))
    right = [item for item in items if item.checked]
    if not right:
        raise ContentError(
            question.line, worded("The question `{id}` has no right option. Tick one: `- [x]`.", id=question.id)
        )
    if len(right) > 1 and question.kind != "several":
        raise ContentError(
            right[1].line,
            worded("A second option is ticked. Untick it, or write `<!-- question {id} several -->`.", id=question.id),
        )


def _halves(item: _Item) -> tuple[list[Token], list[Token]]:
    single = len(item.blocks) == 1 and item.blocks[0].kind == "paragraph"
    tokens = (item.blocks[0].tokens[1].children or []) if single else []
    for index, token in enumerate(tokens):
        if token.type == "text" and token.level == 0 and (arrow := _ARROW.search(token.content)):
            before, after = token.content[: arrow.start()], token.content[arrow.end() :]
            return [*tokens[:index], token.copy(content=before)], [token.copy(content=after), *tokens[index + 1 :]]
    raise ContentError(item.line, _("This is not a pair. Write it on one line as `- left -> right`."))
