n = int(input())
factor = next(each for each in range(2, n) if n % each == 0)
print(factor, n // factor)
