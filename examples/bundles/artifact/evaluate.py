"""Scores the percentage of sentences that the student's model labels correctly."""

import csv
from pathlib import Path

from noj_evaluator_sdk import SolutionRunner, result

runner = SolutionRunner()
rows = list(csv.DictReader(Path(__file__).with_name("sentences.csv").read_text().splitlines()))
correct = sum(runner.call("language_of", row["sentence"]) == row["language"] for row in rows)
result.accept(100 * correct / len(rows), message=f"{correct} of {len(rows)} sentences are right.")
