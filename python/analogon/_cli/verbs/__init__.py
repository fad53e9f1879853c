"""A module per verb. Each has one function, whose arguments are the options of that verb."""
