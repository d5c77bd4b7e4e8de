"""Running a site: serving, preparing, checking and backing up. Nothing imports this package."""
