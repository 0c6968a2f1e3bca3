"""Dijkstra's algorithm over (town, coupons left)."""

from heapq import heappop, heappush


def compute_min_toll(roads, goal, coupons):
    queue = [(0, 1, coupons)]
    settled = set()
    while queue:
        paid, town, left = heappop(queue)
        if town == goal:
            return paid
        if (town, left) in settled:
            continue
        settled.add((town, left))
        for to, toll in roads[town]:
            for used in range(left + 1):
                heappush(queue, (paid + (toll >> used), to, left - used))
    return -1


n, m, k = map(int, input().split())
roads = [[] for _ in range(n + 1)]
for _ in range(m):
    start, to, toll = map(int, input().split())
    roads[start].append((to, toll))
print(compute_min_toll(roads, n, k))
