"""Where release 1.0.0 offered `@reusable`."""
