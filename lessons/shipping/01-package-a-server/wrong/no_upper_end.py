# fails: dependencies
# en: With no upper end, users get version 3 on the day that it comes out. Add `,<3`.
# es: Sin extremo superior, los usuarios reciben la versión 3 el día que salga. Añade `,<3`.
import tomllib

PYPROJECT = """
[project]
name = "parcel-mcp"
version = "1.0.0"
description = "Track parcels from your assistant."
readme = "README.md"
requires-python = ">=3.11"
dependencies = ["mcp>=2.4.1", "httpx2>=2.18,<3"]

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
