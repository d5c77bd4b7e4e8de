"""The data of a city's shared bikes."""

# How many bikes are free at each station.
bikes = {"Market": 3, "Harbour": 0, "University": 7}

# Each reservation, as {"station": ..., "rider": ...}.
reservations = []

prices = "The first 30 minutes are free. Each further hour costs 2 euros."
