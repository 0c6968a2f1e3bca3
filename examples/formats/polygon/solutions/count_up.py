n = int(input())
a = 1
while 2 * a < n:
    a += 1
print(a, n - a)
