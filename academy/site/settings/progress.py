"""XP, streaks and lives."""
