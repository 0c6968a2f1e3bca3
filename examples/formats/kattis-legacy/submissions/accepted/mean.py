input()
depths = list(map(int, input().split()))
print(sum(depths) / len(depths))
