"""The check-up: what a model would trip on in any server. See docs/checkup.md."""
