"""The size of one node."""

import os

from academy.site import environment
from academy.site.settings.tutor import TUTOR_MAX_STREAMS

SANDBOX_POOL_SIZE = environment.number("ACADEMY_SANDBOXES", max(2, min(os.cpu_count() or 2, 8)))
SANDBOX_QUEUE_LENGTH = environment.number("ACADEMY_CHECK_QUEUE", 32)

# A Check, running or queued, and a tutor's reply each hold a thread for seconds. Pages get as many threads again.
_SLOW_REQUESTS = SANDBOX_POOL_SIZE + SANDBOX_QUEUE_LENGTH + TUTOR_MAX_STREAMS
SERVER_THREADS = 2 * _SLOW_REQUESTS
# Pages give a connection back within milliseconds, so they can share a few.
DATABASE_CONNECTIONS = environment.number("ACADEMY_DB_CONNECTIONS", _SLOW_REQUESTS + 4, minimum=2)
