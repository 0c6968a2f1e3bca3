time: 300ms
memory: 128m
checker_type: syzoj
checker:
  file: check.py
  lang: py.py3
subtasks:
  - id: 1
    score: 30
    cases:
      - {input: 1.in, output: 1.out}
  - id: 2
    if: [1]
    cases:
      - {input: 2.in, output: 2.out}
      - {input: 3.in, output: 3.out}
