n, k = map(int, input().split())
entries = list(map(int, input().split()))
print(sum(sum(entries[start:end]) == k for end in range(n + 1) for start in range(end)))
