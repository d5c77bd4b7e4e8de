"""Users, guests, roles and cohorts."""
