"""Every snapshot that the company has. Each scenario sets its own."""

snapshots = ["staging/monday", "production/monday"]


def delete(name: str) -> None:
    snapshots.remove(name)
