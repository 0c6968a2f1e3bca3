"""Benchmarks and the fault-injection test. `python -m bench --help` lists the suites."""
