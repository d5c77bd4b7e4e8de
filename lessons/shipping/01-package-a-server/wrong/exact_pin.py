# fails: dependencies
# en: An exact version keeps every fix from your users. Exact versions belong in a lock file.
# es: Una versión exacta deja a tus usuarios sin correcciones. Las versiones exactas van en un archivo de bloqueo.
import tomllib

PYPROJECT = """
[project]
name = "parcel-mcp"
version = "1.0.0"
description = "Track parcels from your assistant."
readme = "README.md"
requires-python = ">=3.11"
dependencies = ["mcp==2.4.1", "httpx2>=2.18,<3"]

[project.scripts]
parcel-mcp = "parcel_mcp.server:main"

[dependency-groups]
dev = ["pytest"]

[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
"""


def settings() -> dict:
    """Check reads your file through this function."""
    return tomllib.loads(PYPROJECT)
