archive: tests.zip
testcases:
  - {in: 01.in, out: 01.out, points: 10}
  - {in: 02.in, out: 02.out, points: 10}
  - {in: 03.in, out: 03.out, points: 10}
  - {in: 04.in, out: 04.out, points: 10}
  - {in: 05.in, out: 05.out, points: 10}
  - {in: 06.in, out: 06.out, points: 10}
  - {in: 07.in, out: 07.out, points: 10}
  - {in: 08.in, out: 08.out, points: 10}
  - {in: 09.in, out: 09.out, points: 10}
  - {in: 10.in, out: 10.out, points: 10}
