"""The hints and the tutor, as a panel in each lesson."""
