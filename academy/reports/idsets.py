"""Reading a column of ids as one set. Row by row, the ORM takes longer over thousands of ids than the database."""

import json
from typing import Any

from django.db.models import Aggregate, QuerySet, TextField
from pyroaring import BitMap


class IdSet(Aggregate):
    """The values of a column, as a BitMap."""

    function = "JSON_GROUP_ARRAY"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, function="ARRAY_AGG", **extra)

    def convert_value(self, value: str | list[int] | None, *_details: Any) -> BitMap:
        return BitMap(json.loads(value) if isinstance(value, str) else value or ())


def ids_in(rows: QuerySet[Any, Any], column: str = "pk") -> BitMap:
    found: BitMap | None = rows.aggregate(ids=IdSet(column))["ids"]
    return found or BitMap()
