low, high = 1, int(input())
while True:
    middle = (low + high) // 2
    print(middle, flush=True)
    reply = input()
    if reply == "here":
        break
    low, high = (middle + 1, high) if reply == "up" else (low, middle - 1)
