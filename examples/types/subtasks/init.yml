# A subtask scores only if all its tests and all its dependencies pass.
testcases:
  - points: 20
    batched:
      - {in: tests/1.in, out: tests/1.out}
      - {in: tests/2.in, out: tests/2.out}
  - points: 30
    dependencies: [1]
    batched:
      - {in: tests/3.in, out: tests/3.out}
  - points: 50
    dependencies: [1, 2]
    batched:
      - {in: tests/4.in, out: tests/4.out}

solutions:
  - {file: solutions/formula.py, expect: AC}
  - {file: solutions/loop.py, expect: TLE, score: 50}
  - {file: solutions/overflow.c, expect: WA, score: 20}
