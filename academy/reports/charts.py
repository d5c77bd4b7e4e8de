"""Charts as SVG. Widths are percentages and there is no viewBox, so text keeps its size on any screen."""

from collections.abc import Sequence
from html import escape
from itertools import count

from django.utils.safestring import SafeString

from academy.reports.figures.counting import Share
from academy.reports.markup import markup, markup_each

_TOP, _BASE, _HEIGHT = 18, 158, 182
# With more columns than this, only three have a label and none has its number above it.
_FEW = 8


def bar(share: Share) -> SafeString:
    """Decoration for a share whose numbers stand beside it."""
    return stacked_bar([share.part], share.whole, css_class="bar")


def stacked_bar(parts: Sequence[int], whole: int, *, css_class: str = "bar bar-large") -> SafeString:
    widths = [100 * part / (whole or 1) for part in parts]
    rectangles = markup_each(
        '<rect class="series-{}" x="{}%" width="{}%" height="100%"/>',
        ((index + 1, f"{sum(widths[:index]):.2f}", f"{width:.2f}") for index, width in enumerate(widths)),
    )
    return markup('<svg class="{}" aria-hidden="true">{}</svg>', css_class, rectangles)


def column_chart(title: str, points: Sequence[tuple[str, int]], *, series: int = 1) -> SafeString:
    top = _round_top(max((value for _label, value in points), default=0))
    slot = 100 / (len(points) or 1)

    def level(value: int) -> float:
        return round(_BASE - (_BASE - _TOP) * value / top, 1)

    grid = markup_each(
        '<line x2="100%" y1="{0}" y2="{0}"/><text x="-8" y="{0}" dy="4" text-anchor="end">{1}</text>',
        ((level(value), value) for value in (0, top // 2, top)),
    )
    width = f"{slot * 0.72:.2f}"
    # Not through `markup`, since a year has hundreds of columns and only their labels are text.
    columns = "".join(
        f'<rect class="series-{series}" x="{slot * (index + 0.14):.2f}%" y="{level(value):.1f}" width="{width}%" '
        f'height="{_BASE - level(value):.1f}" rx="2"><title>{escape(label)}: {value}</title></rect>'
        for index, (label, value) in enumerate(points)
        if value
    )
    if len(points) <= _FEW:
        middles = [(f"{slot * (index + 0.5):.2f}", label, value) for index, (label, value) in enumerate(points)]
        texts = [(x, str(_HEIGHT - 5), "middle", label) for x, label, _value in middles]
        texts += [(x, f"{level(value) - 5:.1f}", "middle", str(value)) for x, _label, value in middles if value]
    else:
        middle = len(points) // 2
        places = [("0", "start", 0), (f"{slot * (middle + 0.5):.2f}", "middle", middle), ("100", "end", -1)]
        texts = [(x, str(_HEIGHT - 5), anchor, points[index][0]) for x, anchor, index in places]
    labels = markup_each('<text x="{}%" y="{}" text-anchor="{}">{}</text>', texts)
    return markup(
        '<div class="chart"><svg role="img" aria-label="{}" height="{}">{}{}{}</svg></div>',
        title, _HEIGHT, grid, SafeString(columns), labels,
    )  # fmt: skip


def _round_top(highest: int) -> int:
    """A round number at or above the highest value, whose half is whole."""
    tops = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10, 12, 16))
    return int(next(top for top in tops if top >= highest))
