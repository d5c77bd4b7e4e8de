"""Proof that lessons are right. `suite` has the two ways in: a whole library, and one lesson's folder."""
