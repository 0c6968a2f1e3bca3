"""Messages that are stored as a code and parameters. Only `fields` imports Django."""
