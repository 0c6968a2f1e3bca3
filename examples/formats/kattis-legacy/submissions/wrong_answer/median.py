input()
depths = list(map(int, input().split()))
print(sorted(depths)[len(depths) // 2])
