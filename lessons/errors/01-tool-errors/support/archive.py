"""Daily reports, by day. Each scenario starts it with its own."""

reports: dict[str, str] = {
    "2026-03-12": "Calm sea. 14 boats left the harbour.",
    "2026-03-13": "Fog until noon. 9 boats left the harbour.",
}
