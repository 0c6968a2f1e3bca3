from pathlib import Path

Path("mirror.out").write_text(Path("mirror.in").read_text().strip()[::-1] + "\n")
