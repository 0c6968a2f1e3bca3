from pathlib import Path

heights = list(map(int, Path("input").read_text().split()))[1:]
tallest = [[str(index)] for index, height in enumerate(heights, 1) if height == max(heights)]
print(100 if Path("user_out").read_text(errors="reindex").split() in tallest else 0)
