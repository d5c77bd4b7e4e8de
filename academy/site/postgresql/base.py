"""Django's PostgreSQL backend, with a pool that fails at once while the server is down and works once it is back.

The pool's own health check sleeps, longer each time, between one dead connection and the next.
"""

from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        pool = self.pool
        if pool is None:
            return super().get_new_connection(conn_params)
        if not pool.closed and pool.get_stats()["pool_size"]:
            connection = super().get_new_connection(conn_params)
            try:
                pool.check_connection(connection)
            except psycopg.Error:
                pool.putconn(connection)
                pool.check()  # After a restart the others are dead too.
            else:
                return connection
        # The pool would wait out its timeout for a server that is down. This fails at once, and says why.
        psycopg.connect(**conn_params).close()
        return super().get_new_connection(conn_params)
