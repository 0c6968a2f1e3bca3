input()
depths = list(map(int, input().split()))
print(sum(depths) / sum(depth > 0 for depth in depths))
