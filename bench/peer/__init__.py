"""DMOJ's judge, the baseline of the judging benchmarks."""
