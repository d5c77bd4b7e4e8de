"""A checkout of release 1.0.0, which benchmarks run beside today's code so that both are measured in one run."""

import subprocess
import sys
import tempfile
from pathlib import Path

from academy.site import environment
from scripts.lib.nodes import ROOT

COMMIT = "ae67e7e"
# What that release imports and this one does not install.
_OWN_PACKAGES = ["pyroaring>=1,<2"]


def released_checkout() -> Path:
    """The release's folder, unpacked into the cache on first use. Python that is started there imports its code."""
    checkout = environment.cache_dir() / "releases" / COMMIT
    if not checkout.is_dir():
        checkout.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(prefix="partial-", dir=checkout.parent))
        files = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x", "-C", partial], input=files, check=True)
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", partial, *_OWN_PACKAGES], check=True)
        partial.rename(checkout)
    return checkout
