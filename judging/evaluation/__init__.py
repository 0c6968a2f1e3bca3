"""Judges a solution with a bundle's evaluator script, without Django.

The evaluator and the solution run in separate sandbox instances, connected by a socket. Start at
`results.evaluate_solution`.
"""
