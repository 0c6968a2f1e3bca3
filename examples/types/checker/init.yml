checker: checker.cpp
testcases:
  - {in: tests/1.in, out: tests/1.out}
  - {in: tests/2.in, out: tests/2.out}
  - {in: tests/3.in, out: tests/3.out}

solutions:
  - {file: solutions/smallest-first.py, expect: AC}
  - {file: solutions/largest-first.py, expect: AC}
  - {file: solutions/one-times-n.py, expect: WA}
