"""A restaurant's files. Each scenario puts its own under `data`, in and around the recipes."""

from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
RECIPES = DATA / "recipes"

RECIPES.mkdir(parents=True, exist_ok=True)

# Shortcuts that someone left among the recipes.
for link, target in {"specials.txt": DATA / "payroll.txt", "office": DATA}.items():
    if not (RECIPES / link).is_symlink():
        (RECIPES / link).symlink_to(target)
