"""A learner's certificates, and the public page that verifies one."""
