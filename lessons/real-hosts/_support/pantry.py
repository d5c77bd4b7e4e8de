"""What is in the kitchen. It is kept in memory, so a restart brings these amounts back."""

shelf = {"rice": 2, "eggs": 6, "tomatoes": 0}
