testcases:
  - {in: tests/1.in, out: tests/1.out}
  - {in: tests/2.in, out: tests/2.out}
  - {in: tests/3.in, out: tests/3.out}

# These run automatically after each save. The Verify tab shows their results.
validators:
  - validator.py
solutions:
  - {file: solutions/model.py, expect: AC}
  - {file: solutions/ends-only.py, expect: WA}
