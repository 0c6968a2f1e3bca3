"""One module for each suite. Each defines `run(options)`, and is listed in `bench.__main__`."""
