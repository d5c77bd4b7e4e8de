"""The city's shared bikes."""

# How many bikes are free at each station.
stations = {"harbour": 4, "market": 1, "zoo": 0}
# Faults that riders have reported.
tickets: list[dict] = []
# Each rider's name, by the number of their card.
cards = {"C-100": "Ada", "C-200": "Bo"}
rentals: list[dict] = []
