"""Validates one input, read from stdin. Exit status 0 means that it is valid."""

import sys

count, line = sys.stdin.read().splitlines()
numbers = [int(word) for word in line.split(" ")]
assert 1 <= int(count) <= 1000, "n is out of range"
assert len(numbers) == int(count), "there are not n numbers"
assert all(abs(number) <= 10**6 for number in numbers), "a number is out of range"
