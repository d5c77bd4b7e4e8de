"""Whether the studio can change the lessons of this site, and if not, why."""

import os
from pathlib import Path
from typing import Literal

from django.conf import settings

import academy
from academy.content.library import Library

Obstacle = Literal["installed", "read-only", "several-nodes"]


def obstacle_to_writing(library: Library) -> Obstacle | None:
    # An upgrade would replace these, and every edit with them.
    if library.root.is_relative_to(Path(academy.__file__).resolve().parent):
        return "installed"
    if not os.access(library.root, os.W_OK):
        return "read-only"
    return "several-nodes" if settings.NODES_KEEP_OWN_FILES else None
