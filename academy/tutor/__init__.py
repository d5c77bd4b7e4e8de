"""The tutor: answers from what the site knows, or from a language model when one is set."""
