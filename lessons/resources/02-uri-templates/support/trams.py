"""The tram company's timetable and guides. Both can grow while the server runs."""

timetable = {"Harbour": ["07:00", "07:20", "07:40", "08:00", "08:20"]}
guides = {"fares/children.md": "Children ride free."}


def stops() -> list[str]:
    return list(timetable)


def departures(stop: str) -> list[str]:
    return list(timetable[stop])


def guide(path: str) -> str:
    return guides[path]
