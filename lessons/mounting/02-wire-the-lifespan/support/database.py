"""The shop's database, which works only inside `async with connect()`. It prints what happens to it."""

from contextlib import asynccontextmanager

books = ["Dune", "Dune Messiah", "Emma"]


class Connection:
    is_open = False

    def titles(self) -> list[str]:
        self._require_open()
        return list(books)

    def build_index(self) -> list[str]:
        titles = self.titles()
        print("[index built]")
        return titles

    def save_index(self) -> None:
        self._require_open()
        print("[index saved]")

    def _require_open(self) -> None:
        if not self.is_open:
            raise RuntimeError("The database is not open.")


connection = Connection()


@asynccontextmanager
async def connect():
    connection.is_open = True
    print("[database opened]")
    try:
        yield connection
    finally:
        connection.is_open = False
        print("[database closed]")
