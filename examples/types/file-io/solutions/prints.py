from pathlib import Path

numbers = list(map(int, Path("MEAN.INP").read_text().split()))
print(sum(numbers) / len(numbers))
