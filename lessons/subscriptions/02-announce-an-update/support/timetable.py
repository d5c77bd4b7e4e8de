# The platform of each train.
platforms = {"R1": 4, "R2": 1}
