"""Charts as SVG. Widths are percentages and no text is inside a viewBox, so it keeps its size on any screen."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import TypeVar

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from academy.reports.shares import Share

_RISE, _BASE, _HEIGHT = 140, 158, 182
# With more columns than this, only three have a label and none has its number above it.
_FEW = 8
# With more than this, a column is too thin to point at, and the gaps between them shimmer.
_MANY = 100

_Key = TypeVar("_Key")


def bar(share: Share) -> SafeString:
    """Decoration for a share whose numbers stand beside it."""
    return stacked_bar([share.part], share.whole, css_class="bar")


def stacked_bar(parts: Sequence[int], whole: int, *, css_class: str = "bar bar-large") -> SafeString:
    widths = [100 * part / (whole or 1) for part in parts]
    rectangles = format_html_join(
        "",
        '<rect class="series-{}" x="{}%" width="{}%" height="100%"/>',
        ((index + 1, f"{sum(widths[:index]):.2f}", f"{width:.2f}") for index, width in enumerate(widths)),
    )
    return format_html('<svg class="{}" aria-hidden="true">{}</svg>', css_class, rectangles)


def column_chart(
    title: str, points: Sequence[tuple[_Key, int]], *, series: int = 1, label: Callable[[_Key], str] = str
) -> SafeString:
    top = _round_top(max((value for _key, value in points), default=0))
    grid = format_html_join(
        "",
        '<line x2="100%" y1="{0}" y2="{0}"/><text x="-8" y="{0}" dy="4" text-anchor="end">{1}</text>',
        ((_level(value, top), value) for value in (0, top // 2, top)),
    )
    if len(points) > _MANY:
        shapes = _skyline([value for _key, value in points], top)
    else:
        shapes = _columns([(label(key), value) for key, value in points], top)
    return format_html(
        '<div class="chart"><svg role="img" aria-label="{}" height="{}">{}<g class="series-{}">{}</g>{}</svg></div>',
        title, _HEIGHT, grid, series, shapes, _labels(points, top, label),
    )  # fmt: skip


def _columns(points: Sequence[tuple[str, int]], top: int) -> SafeString:
    slot = 100 / (len(points) or 1)
    width = f"{slot * 0.72:.2f}"
    return format_html_join(
        "",
        '<rect x="{}%" y="{}" width="{}%" height="{}" rx="2"><title>{}: {}</title></rect>',
        (
            (f"{slot * (index + 0.14):.2f}", _level(value, top), width, f"{_RISE * value / top:.1f}", label, value)
            for index, (label, value) in enumerate(points)
            if value
        ),
    )


def _skyline(values: Sequence[int], top: int) -> SafeString:
    """The columns as one shape, drawn in their own units and stretched to fit."""
    steps = "".join(f"V{top - value}h1" for value in values)
    return format_html(
        '<svg y="{}" height="{}" viewBox="0 0 {} {}" preserveAspectRatio="none"><path d="M0 {}{}V{}z"/></svg>',
        _BASE - _RISE, _RISE, len(values), top, top, steps, top,
    )  # fmt: skip


def _labels(points: Sequence[tuple[_Key, int]], top: int, label: Callable[[_Key], str]) -> SafeString:
    def middle_of(index: int) -> str:
        return f"{100 * (index + 0.5) / len(points):.2f}"

    below = _HEIGHT - 5.0
    if len(points) <= _FEW:
        middles = [(middle_of(index), key, value) for index, (key, value) in enumerate(points)]
        texts = [(x, below, "middle", label(key)) for x, key, _value in middles]
        texts += [(x, _level(value, top, raised=5), "middle", str(value)) for x, _key, value in middles if value]
    else:
        half = len(points) // 2
        places = [("0", "start", 0), (middle_of(half), "middle", half), ("100", "end", -1)]
        texts = [(x, below, anchor, label(points[index][0])) for x, anchor, index in places]
    return format_html_join("", '<text x="{}%" y="{}" text-anchor="{}">{}</text>', texts)


def _level(value: int, top: int, *, raised: int = 0) -> float:
    return round(_BASE - raised - _RISE * value / top, 1)


def _round_top(highest: int) -> int:
    """A round number at or above the highest value, whose half is whole."""
    tops = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10, 12, 16))
    return int(next(top for top in tops if top >= highest))
