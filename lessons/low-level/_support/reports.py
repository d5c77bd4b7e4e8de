"""The museum's reports. Staff change this table while the server runs."""

table = {
    "visitors": {
        "description": "Count the visitors of one month.",
        "schema": {
            "type": "object",
            "properties": {"month": {"type": "integer", "minimum": 1, "maximum": 12}},
            "required": ["month"],
            "additionalProperties": False,
        },
        "figures": {"adults": 310, "children": 95},
    },
    "loans": {
        "description": "Count the works that are on loan.",
        "schema": {"type": "object"},
        "figures": {"lent": 12},
    },
}
# Each report that has been run, with its arguments.
runs = []
# Set these to make every report fail with that message.
no_data = ""
outage = ""


class NoDataError(Exception):
    """There are no figures for these arguments. The message is written for users."""


def run(name, arguments):
    """Return a report's figures. `arguments` must be a dict."""
    runs.append([name, dict(arguments)])
    if outage:
        raise ConnectionError(outage)
    if no_data:
        raise NoDataError(no_data)
    return table[name]["figures"]
