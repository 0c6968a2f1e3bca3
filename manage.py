#!/usr/bin/env python
"""The same as the `noj` command."""

from neuro_oj.cli import main

if __name__ == "__main__":
    main()
