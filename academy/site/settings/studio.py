"""What the studio needs to know about the deployment."""

from academy.site import environment

# Redis is what several nodes share, so it is the sign that this is one of them.
NODES_KEEP_OWN_FILES = bool(environment.text("REDIS_URL")) and not environment.flag("ACADEMY_SHARED_FILES")
