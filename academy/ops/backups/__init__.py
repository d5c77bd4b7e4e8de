"""Archives of everything that cannot be rebuilt: the database, the data folder and the lessons."""
