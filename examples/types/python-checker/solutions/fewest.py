best = [[]]
for amount in range(1, int(input()) + 1):
    ways = ([*best[amount - coin], coin] for coin in (1, 3, 4) if coin <= amount)
    best.append(min(ways, key=len))
print(*best[-1])
