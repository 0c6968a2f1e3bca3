input()
depths = list(map(int, input().split()))
print(sum(1 for depth in depths for _ in range(depth)) / len(depths))
