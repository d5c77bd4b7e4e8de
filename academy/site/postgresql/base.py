"""Django's PostgreSQL backend, with a pool that fails at once while the server is down and works once it is back.

The pool's own health check sleeps, longer each time, between one dead connection and the next.
"""

import threading
from typing import Any

import psycopg
from django.db.backends.postgresql import base

# Set at the start, and whenever a dead connection is found, until a live one is.
_server_in_doubt = threading.Event()
_server_in_doubt.set()


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        pool = self.pool  # type: ignore[attr-defined]
        if pool is None:
            return super().get_new_connection(conn_params)
        stats = pool.get_stats()
        if stats["pool_available"] or (stats["pool_size"] and not _server_in_doubt.is_set()):
            connection = super().get_new_connection(conn_params)
            try:
                pool.check_connection(connection)
            except psycopg.Error:
                _server_in_doubt.set()
                pool.putconn(connection)
                pool.check()  # After a restart the others are dead too.
            else:
                _server_in_doubt.clear()
                return connection
        # The pool would wait out its timeout for a server that is down. This fails at once, and says why.
        psycopg.connect(**conn_params).close()
        _server_in_doubt.clear()
        return super().get_new_connection(conn_params)
