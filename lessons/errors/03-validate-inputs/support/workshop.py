"""The workshop's parts. Each scenario starts it with its own."""

stock: dict[str, int] = {"bolt": 40, "hinge": 6}
