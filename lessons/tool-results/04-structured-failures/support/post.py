"""The club's post room. Each scenario sets who cannot be reached."""

without_address: list[str] = []
busy_for: dict[str, int] = {}
attempts: list[str] = []


class NoAddressError(Exception):
    pass


class MailboxBusyError(Exception):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"Mailbox busy for {seconds} s")
        self.seconds = seconds


def send(member: str) -> None:
    """A reminder that is sent cannot be taken back. If this raises, nothing was sent."""
    attempts.append(member)
    if member in without_address:
        raise NoAddressError("No address on file")
    if member in busy_for:
        raise MailboxBusyError(busy_for[member])
