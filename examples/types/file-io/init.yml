file_io: {input: MEAN.INP, output: MEAN.OUT}
checker: {name: floats, args: {precision: 4}}
testcases:
  - {in: tests/1.in, out: tests/1.out}
  - {in: tests/2.in, out: tests/2.out}

solutions:
  - {file: solutions/model.py, expect: AC}
  - {file: solutions/freopen.c, expect: AC}
  - {file: solutions/prints.py, expect: WA}
