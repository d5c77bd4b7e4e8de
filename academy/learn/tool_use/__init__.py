"""A user's request, met by calling the learner's server: by the learner in a model's place, or by a real model."""
