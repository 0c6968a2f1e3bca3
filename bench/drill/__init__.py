"""Fault-injection test: judge submissions with known verdicts while a cluster's parts fail."""
