"""A restaurant's files. Each scenario puts its own under `data`, in and around the recipes."""

import json
from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
RECIPES = DATA / "recipes"

RECIPES.mkdir(parents=True, exist_ok=True)

# Symbolic links that someone left among the recipes, as {link: target}.
_SHORTCUTS = DATA / "shortcuts.json"
if _SHORTCUTS.exists():
    for link, target in json.loads(_SHORTCUTS.read_text()).items():
        (RECIPES / link).symlink_to(DATA / target)
