from pathlib import Path

numbers = list(map(int, Path("MEAN.INP").read_text().split()))
Path("MEAN.OUT").write_text(str(sum(numbers) / len(numbers)))
