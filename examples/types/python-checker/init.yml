checker:
  name: checker.py
  args: {share_for_more_coins: 0.5}
points: 25
testcases:
  - {in: tests/1.in, out: tests/1.out}
  - {in: tests/2.in, out: tests/2.out}
  - {in: tests/3.in, out: tests/3.out}
  - {in: tests/4.in, out: tests/4.out}

solutions:
  - {file: solutions/fewest.py, expect: AC}
  - {file: solutions/greedy.py, expect: PAC, score: 75}
  - {file: solutions/one-coin.py, expect: WA}
