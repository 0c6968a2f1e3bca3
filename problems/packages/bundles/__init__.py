"""Neuro OJ bundles: problems that an evaluator script judges, and objective papers."""
