import sys

floors, stuck = map(int, input().split())
sys.exit(42 if 1 <= stuck <= floors <= 1000 else 43)
