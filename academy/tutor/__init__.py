"""Help for a stuck learner, with a language model or without one."""
