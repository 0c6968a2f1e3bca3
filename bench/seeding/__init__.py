"""Create the data that suites and the drill run on."""
