"""Roles, memberships and sign-in links, for admins."""
