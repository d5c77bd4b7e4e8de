# fails: command
# en: `src` is not installed, only what is inside it. The module is `parcel_mcp.server`.
# es: `src` no se instala, solo lo que contiene. El módulo es `parcel_mcp.server`.
import tomllib

PYPROJECT = """
[project]
name = "parcel-mcp"
version = "1.0.0"
description = "Track parcels from your assistant."
readme = "README.md"
requires-python = ">=3.11"
dependencies = ["mcp>=2.4.1,<3", "httpx2>=2.18,<3"]

[project.scripts]
parcel-mcp = "src.parcel_mcp.server:main"

[dependency-groups]
dev = ["pytest"]

[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
"""


def settings() -> dict:
    """Check reads your file through this function."""
    return tomllib.loads(PYPROJECT)
