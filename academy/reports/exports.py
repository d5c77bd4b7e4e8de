"""Tables as CSV files that Excel opens correctly, and in which nobody's text is a formula."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import date, datetime, tzinfo
from itertools import islice
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone, translation
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from academy.reports.shares import Share
from academy.reports.tables import Column, Table, Value

_ROWS_PER_CHUNK = 200
# Where Excel's separator is the semicolon, it ignores our quotes, so a semicolon or a line break begins a cell too.
# It also takes the full-width signs.
_FORMULA = re.compile(r"(?:^|;)(?=[\s\"]*[=+\-@＝＋－＠]|[\t\r])|[\r\n](?=[ \t\"]*[=+\-@＝＋－＠])")


def page_or_export(
    request: HttpRequest, template: str, context: dict[str, Any], *tables: Table[Any]
) -> HttpResponseBase:
    """The page with its `tables`, by name. With `?export=NAME`, that table alone as a file."""
    by_name = {table.name: table for table in tables}
    if (name := request.GET.get("export")) is None:
        response: HttpResponseBase = render(request, template, {"tables": by_name} | context)
    elif name in by_name:
        response = _download(by_name[name])
    else:
        raise Http404
    add_never_cache_headers(response)
    return response


def _download(table: Table[Any]) -> StreamingHttpResponse:
    chunks = csv_chunks(table, translation.get_language(), timezone.get_current_timezone())
    disposition = content_disposition_header(True, f"{table.name}-{timezone.localdate()}.csv") or "attachment"
    return StreamingHttpResponse(chunks, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


def csv_chunks(table: Table[Any], language: str, zone: tzinfo) -> Iterator[str]:
    lines = _lines(table)
    # Without this mark, Excel reads UTF-8 as the system's own encoding.
    yield "\ufeff"
    while True:
        buffer = io.StringIO()
        # The response is read after the middleware has put the language and the zone back.
        with translation.override(language), timezone.override(zone):
            csv.writer(buffer).writerows(islice(lines, _ROWS_PER_CHUNK))
        if not buffer.tell():
            return
        yield buffer.getvalue()


def _lines(table: Table[Any]) -> Iterator[list[str | int]]:
    yield [_inert(heading) for column in table.columns for heading in _headings(column)]
    words = {True: _("Yes"), False: _("No")}
    for row in table.all_rows():
        yield [cell for column in table.columns for cell in _cells(column.value(row), words)]


def _headings(column: Column[Any]) -> list[str]:
    if not column.is_share:
        return [column.label]
    figure = {"figure": column.label}
    return [f"{column.label} (%)", _("%(figure)s (count)") % figure, _("%(figure)s (out of)") % figure]


def _cells(value: Value, words: dict[bool, str]) -> list[str | int]:
    match value:
        case None:
            return [""]
        case bool():
            return [words[value]]
        case int():
            return [value]
        case Share():
            return ["" if value.percent is None else value.percent, value.part, value.whole]
        case datetime():
            return [f"{timezone.localtime(value):%Y-%m-%d %H:%M}"]
        case date():
            return [value.isoformat()]
    return [_inert(str(value))]


def _inert(text: str) -> str:
    # A dash alone is no formula, and is how Moodle is told that there is no grade.
    return text if text == "-" else _FORMULA.sub(r"\g<0>'", text)
