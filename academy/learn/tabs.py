"""Where release 1.0.0 offered `@same_learner`."""

from academy.accounts.submissions import same_learner

__all__ = ["same_learner"]
