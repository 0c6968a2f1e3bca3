# The submission is linked with the entry, which reads the test and prints the result.
signature_grader: {entry: grader.c, header: divisor.h}
testcases:
  - {in: tests/1.in, out: tests/1.out}
  - {in: tests/2.in, out: tests/2.out}

solutions:
  - {file: solutions/euclid.c, expect: AC}
  - {file: solutions/smaller.cpp, expect: WA}
