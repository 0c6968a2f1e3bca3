import re
import sys

group = sys.argv[sys.argv.index("--group") + 1]
text = sys.stdin.read()
if not re.fullmatch(r"[1-9]\d*\n", text) or not 2 <= int(text) <= (10**18 if group == "2" else 100):
    sys.exit("n is out of range")
