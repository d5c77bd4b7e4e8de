"""The pages where admins and instructors manage people and cohorts."""
