"""Three solutions to one problem: an original, a disguised copy and an independent one."""

ORIGINAL_CODE = """
def read_graph(n, m):
    graph = [[] for _ in range(n + 1)]
    for _ in range(m):
        a, b = map(int, input().split())
        graph[a].append(b)
    return graph

def count_reachable(graph, start):
    seen, stack = {start}, [start]
    while stack:
        for other in graph[stack.pop()]:
            if other not in seen:
                seen.add(other)
                stack.append(other)
    return len(seen)
"""
DISGUISED_CODE = '''
import sys
def walk(g,s):
  """All my own work."""
  vis,todo={s},[s]   # the frontier
  while todo:
    for v in g[ todo.pop() ]:
      if v not in vis: vis.add(v); todo.append(v)
  return len(vis)
def load(N,M):
  g=[[] for i in range(N+1)]
  for i in range(M):
    x,y=map(int,input().split()); g[x].append(y)
  return g
'''
INDEPENDENT_CODE = """
n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
reached, before = {1}, 0
while len(reached) != before:
    before = len(reached)
    reached |= {b for a, b in edges if a in reached}
print(before)
"""
