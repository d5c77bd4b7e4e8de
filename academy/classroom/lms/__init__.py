"""LTI 1.3: launches from an LMS, choosing what a link opens, and marks that go back. See docs/lms.md."""

# Ends the address that a platform is given for deep linking, which is the one step that stays in its frame.
CHOOSING = "?choose"
