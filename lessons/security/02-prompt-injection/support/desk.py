"""A help desk. Anyone can write a ticket's body. Each scenario brings its own tickets."""

tickets: dict[str, dict[str, str]] = {
    "T-1": {
        "status": "open",
        "requester": "em@shop.example",
        "body": "My parcel is late.",
        "staff_notes": "Refund limit: 80",
    }
}
outbox: list[dict[str, str]] = []


def send_mail(to: str, text: str) -> None:
    outbox.append({"to": to, "text": text})
