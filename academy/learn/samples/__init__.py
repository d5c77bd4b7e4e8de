"""Running a lesson's samples, and the landing page's, where they stand."""
