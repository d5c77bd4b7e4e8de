"""Setting a cohort work: its lessons, its deadline and its rules."""
