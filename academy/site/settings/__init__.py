"""Django's settings. What an operator may change comes from the environment: see docs/deploying.md."""

from academy.site.settings.accounts import *
from academy.site.settings.capacity import *
from academy.site.settings.core import *
from academy.site.settings.institution import *
from academy.site.settings.languages import *
from academy.site.settings.security import *
from academy.site.settings.storage import *
from academy.site.settings.tutor import *
