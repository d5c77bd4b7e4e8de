"""Stands in for uvicorn. `run`, `Config` and `Server` take what uvicorn's do, and serve the app with no socket."""

import asyncio
import importlib
from collections.abc import Awaitable, Callable
from functools import reduce
from typing import Any

from . import asgi, network

# Accepted and ignored: they tune sockets, processes and logs.
OTHER_OPTIONS = frozenset(
    """access_log backlog callback_notify date_header env_file fd forwarded_allow_ips h11_max_incomplete_event_size
    http http2 interface limit_concurrency limit_connection_max_age limit_max_requests limit_max_requests_jitter
    log_config log_level loop reload reload_delay reload_dirs reload_excludes reload_includes reset_contextvars
    server_header ssl_ca_certs ssl_cert_reqs ssl_certfile ssl_ciphers ssl_context_factory ssl_keyfile
    ssl_keyfile_password ssl_version timeout_graceful_shutdown timeout_keep_alive timeout_lame_duck timeout_notify
    timeout_worker_healthcheck uds use_colors workers ws ws_max_queue ws_max_size ws_per_message_deflate
    ws_ping_interval ws_ping_timeout""".split()  # noqa: SIM905
)

# Set by a role that has requests to make. It is given the site and its port, and the server stops when it returns.
client: Callable[[asgi.Site, int], Awaitable[None]] | None = None


class Config:
    def __init__(
        self,
        app: Any,
        host: str = "127.0.0.1",
        port: int = 8000,
        *,
        factory: bool = False,
        lifespan: str = "auto",
        root_path: str = "",
        headers: list[tuple[str, str]] | None = None,
        proxy_headers: bool = True,
        **others: Any,
    ) -> None:
        if unknown := sorted(others.keys() - OTHER_OPTIONS):
            raise TypeError(f"uvicorn got an unexpected keyword argument {unknown[0]!r}")
        self.app, self.host, self.port, self.factory = app, host, port, factory
        self.lifespan, self.root_path, self.proxy_headers = lifespan, root_path, proxy_headers
        self.headers = headers or []
        vars(self).update(others)

    def _site(self) -> asgi.Site:
        app = self.app
        if isinstance(app, str):
            module, _, attributes = app.partition(":")
            app = reduce(getattr, attributes.split("."), importlib.import_module(module))
        try:
            # uvicorn recognises a factory without being told.
            app = app()
        except TypeError:
            if self.factory:
                raise
        return asgi.Site(app, self.lifespan, self.root_path, self.headers, self.proxy_headers)


class Server:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.started = False
        self._exit = asyncio.Event()

    @property
    def should_exit(self) -> bool:
        return self._exit.is_set()

    @should_exit.setter
    def should_exit(self, value: bool) -> None:
        if value:
            self._exit.set()

    def run(self) -> None:
        asyncio.run(self.serve())

    async def serve(self) -> None:
        site, port = self.config._site(), int(self.config.port)
        # With no other task, no request could ever come.
        is_alone = len(asyncio.all_tasks()) == 1
        await site.start()
        network.listening[port], self.started = site, True
        try:
            if client:
                await client(site, port)
            elif not is_alone:
                await self._exit.wait()
        finally:
            network.listening.pop(port, None)
        await site.stop()


def run(app: Any, *, app_dir: str | None = None, **options: Any) -> None:
    if not isinstance(app, str) and (options.get("reload") or (options.get("workers") or 1) > 1):
        raise RuntimeError("You must pass the application as an import string to enable 'reload' or 'workers'.")
    Server(Config(app, **options)).run()
