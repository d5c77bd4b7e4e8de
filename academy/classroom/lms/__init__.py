"""LTI 1.3: launches from an LMS, choosing what a link opens, and marks that go back. See docs/lms.md."""
