print(*(number**2 for number in range(1, int(input()) + 1)))
