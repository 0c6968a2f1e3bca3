import sys

deepest = int(sys.argv[1]) if sys.argv[1:] else 10**9
n = int(input())
depths = list(map(int, input().split()))
is_valid = 1 <= n == len(depths) <= 1000 and all(0 <= depth <= deepest for depth in depths)
sys.exit(42 if is_valid else 43)
