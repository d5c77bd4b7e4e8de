"""Stands in for the user and their browser."""

import httpx2

# The parameters of each login page that was opened.
visits = []
# What someone changes in the callback on its way back. None takes a parameter out.
changes = {}


async def visit(url: str) -> str:
    """Opens a login page, where the user answers at once. Returns the callback: the URL that they are sent back to."""
    visits.append(dict(httpx2.URL(url).params))
    async with httpx2.AsyncClient() as web:
        response = await web.get(url)
    if not response.is_redirect:
        raise RuntimeError(f"The login page says: {response.text}")
    callback = httpx2.URL(response.headers["Location"])
    params = dict(callback.params) | changes
    return str(callback.copy_with(params={name: value for name, value in params.items() if value is not None}))
