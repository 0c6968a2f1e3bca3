# Students download the inputs, and submit a zip with a file named after each answer.
output_only: true
testcases:
  - {in: tests/1.in, out: tests/1.out}
  - {in: tests/2.in, out: tests/2.out}

solutions:
  - {file: solutions/model.py, expect: AC}
  - {file: solutions/unchanged.py, expect: WA}
