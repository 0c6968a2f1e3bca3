for floor in range(1, min(int(input()), 10) + 1):
    print(floor, flush=True)
    if input() == "here":
        break
