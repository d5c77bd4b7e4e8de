"""A cohort's marks, for its instructors: on the screen, in files, and changed for one learner."""
