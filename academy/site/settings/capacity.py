"""The size of one node."""

from django.core.exceptions import ImproperlyConfigured

from academy.site import environment
from academy.site.settings.tutor import TUTOR_MAX_STREAMS

SANDBOX_POOL_SIZE = environment.number("ACADEMY_SANDBOXES", max(2, min(environment.cpu_count(), 8)))
SANDBOX_QUEUE_LENGTH = environment.number("ACADEMY_CHECK_QUEUE", 64)
SANDBOX_FORK = environment.flag("ACADEMY_SANDBOX_FORK", default=True)
# With this, jobs run on the machines of `academy grader`, and none runs on a web node.
GRADER_URL = environment.text("ACADEMY_GRADER_URL")
if GRADER_URL and not GRADER_URL.startswith(("redis://", "rediss://", "unix://")):
    raise ImproperlyConfigured("ACADEMY_GRADER_URL must start with redis://, rediss:// or unix://.")

# A Check, running or queued, and a tutor's reply each hold a thread for seconds. Pages get as many threads again.
_SLOW_REQUESTS = SANDBOX_POOL_SIZE + SANDBOX_QUEUE_LENGTH + TUTOR_MAX_STREAMS
SERVER_THREADS = 2 * _SLOW_REQUESTS
# A tutor's reply keeps its connection. Pages and Checks give theirs back within milliseconds, so they can share.
DATABASE_CONNECTIONS = environment.number("ACADEMY_DB_CONNECTIONS", TUTOR_MAX_STREAMS + 32, minimum=2)
