"""Who in a cohort is behind, and the mail that invites and reminds them."""
