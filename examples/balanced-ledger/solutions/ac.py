from collections import Counter
from itertools import accumulate

_, k = map(int, input().split())
seen = Counter([0])
pairs = 0
for prefix in accumulate(map(int, input().split())):
    pairs += seen[prefix - k]
    seen[prefix] += 1
print(pairs)
