def longest_climb(heights):
    best = run = 0
    for index, height in enumerate(heights):
        run = run + 1 if index and height > heights[index - 1] else 1
        best = max(best, run)
    return best
