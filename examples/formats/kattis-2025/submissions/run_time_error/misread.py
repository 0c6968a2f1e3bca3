floors, stuck = input().split()
