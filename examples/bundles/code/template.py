def longest_climb(heights):
    return 0
