amount = int(input())
for coin in (4, 3, 1):
    print(*[coin] * (amount // coin), end=" ")
    amount %= coin
