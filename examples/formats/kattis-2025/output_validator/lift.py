import sys
from pathlib import Path

floors, stuck = map(int, Path(sys.argv[1]).read_text().split())
print(floors, flush=True)
for _ in range(int("{{calls}}")):
    call = sys.stdin.readline().strip()
    if not call.isdecimal():
        break
    if int(call) == stuck:
        print("here", flush=True)
        sys.exit(42)
    print("up" if int(call) < stuck else "down", flush=True)
Path(sys.argv[3], "judgemessage.txt").write_text("The lift was not found.")
sys.exit(43)
