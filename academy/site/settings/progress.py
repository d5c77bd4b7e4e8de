"""Lives."""

from academy.site import environment

LIVES_ENABLED = environment.flag("ACADEMY_LIVES", default=True)
