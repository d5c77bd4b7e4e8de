from typing import Any

from django import template
from django.http import HttpRequest
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from academy.reports.cells import shown
from academy.reports.tables import Column, Table

register = template.Library()
register.filter("shown", shown)


@register.inclusion_tag("reports/_table.html", takes_context=True)
def report_table(
    context: template.Context, table: Table[Any], empty: str = "", *, path: str = "", form_id: str = ""
) -> dict[str, Any]:
    """A table with its definitions, pages and export.

    `path` is the page's own, if a form's reply shows it. `form_id` names a form without which the rows cannot be made.
    """
    request: HttpRequest = context["request"]
    page, rows = table.page(request.GET.get("page"))
    columns = [column for column in table.columns if column.on_screen]
    return {
        "request": request,
        "table": table,
        "page": page,
        "empty": empty,
        "path": path,
        "form_id": form_id,
        "headings": [_heading(column, request.GET.get("sort") or "name") for column in columns],
        "rows": [[(column, _cell(column, row)) for column in columns] for row in rows],
        "defined": [column for column in table.columns if column.definition],
    }


@register.simple_tag(takes_context=True)
def same_filters(context: template.Context) -> str:
    """The query string that carries the course and the cohort over to another report."""
    query = context["request"].GET
    kept = urlencode({name: query[name] for name in ("course", "cohort") if query.get(name)})
    return kept and f"?{kept}"


def _heading(column: Column[Any], sort: str) -> dict[str, Any]:
    order = {column.sort: "ascending", f"-{column.sort}": "descending"}.get(sort, "") if column.sort else ""
    return {"column": column, "order": order, "next_sort": f"-{column.sort}" if order == "ascending" else column.sort}


def _cell(column: Column[Any], row: Any) -> SafeString:
    return column.html(row) if column.html else shown(column.value(row))
