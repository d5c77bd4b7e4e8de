"""The seed library's stock, and the version of its software."""

VERSION = "1.2.0"

packets = {"tomato": 7, "basil": 3}
