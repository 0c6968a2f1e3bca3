interactive: interactor.cpp
testcases:
  - {in: tests/1.in}
  - {in: tests/2.in}
  - {in: tests/3.in}

solutions:
  - {file: solutions/halving.py, expect: AC}
  - {file: solutions/counting.py, expect: WA}
