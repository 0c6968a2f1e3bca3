n = int(input())
factor = next(divisor for divisor in range(2, n) if n % divisor == 0)
print(n // factor, factor)
