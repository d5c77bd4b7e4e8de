import tomllib

PYPROJECT = """
[project]
name = "parcel-mcp"
version = "1.0.0"
description = "Track parcels from your assistant."
readme = "README.md"
dependencies = ["mcp", "pytest"]
"""


def settings() -> dict:
    """Check reads your file through this function."""
    return tomllib.loads(PYPROJECT)
