"""The secret key: made once, on first use, and the same on every node."""

import secrets
from pathlib import Path

from filelock import FileLock

KEY_FILE = "secret_key"


def key_in_folder(data_dir: Path) -> str:
    path = data_dir / KEY_FILE
    data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(data_dir / f"{KEY_FILE}.lock"):
        if not path.is_file() or not path.read_text(encoding="ascii").strip():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(64), encoding="ascii")
        return path.read_text(encoding="ascii").strip()
