"""What release 1.0.0 offered to other code for keeping its summaries. Reports read the rows, and need none."""
