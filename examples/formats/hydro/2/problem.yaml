pid: P2
title: Mirror Writing
tag:
  - strings
