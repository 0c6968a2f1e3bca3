pid: P1
title: 最高的塔
tag:
  - implementation
