"""Serves an app on this computer for the length of a `with` block, so that one script can be server and client."""

import asyncio
from contextlib import asynccontextmanager

import httpx2
import uvicorn


@asynccontextmanager
async def serving(app, port: int = 8000):
    """Yields an HTTP client whose requests go to the app."""
    server = uvicorn.Server(uvicorn.Config(app, port=port, log_level="warning"))
    task = asyncio.create_task(server.serve())
    while not (server.started or task.done()):
        await asyncio.sleep(0.01)
    try:
        async with httpx2.AsyncClient(base_url=f"http://localhost:{port}", timeout=30) as web:
            yield web
    finally:
        server.should_exit = True
        await task
