"""A stand-in for the person at the screen."""

answers: list[str | None] = []
asked: list[list] = []


async def ask(label: str, tool_name: str, arguments: dict) -> str | None:
    """Show a call, and return "once", "always" or "no". Closing the dialog gives None."""
    asked.append([label, tool_name, dict(arguments)])
    return answers.pop(0) if answers else None
