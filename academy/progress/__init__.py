"""What learners have done, and what it has earned them."""
