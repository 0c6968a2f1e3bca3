"""The large site of the `pages` suite. Most modules run in child processes, with Django."""
