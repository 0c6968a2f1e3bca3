checker:
  args:
    files: checker.c
    lang: C11
    type: cms
  name: bridged
pretest_test_cases:
- in: tests/1.in
  out: tests/1.out
  points: 1
test_cases:
- batched:
  - in: tests/2.in
    out: tests/2.out
  - in: tests/3.in
    out: tests/3.out
  points: 100
solutions:
- {file: solutions/squares.py, expect: AC}
- {file: solutions/doubles.py, expect: WA, score: 0}
- {file: solutions/two-only.py, expect: PAC, score: 20}
