"""How many copies each branch has of each title."""

centre = {"Dune": 3, "Emma": 1}
harbour = {"Dune": 7}

stock = {"centre": centre, "harbour": harbour}
