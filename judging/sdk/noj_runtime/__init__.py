"""The entry points of a bundle's two sandbox instances, and the code that both SDKs share.

It is internal: evaluator scripts and solutions do not import it. Everything in judging/sdk runs in
a sandbox instance, on the standard library of Python 3.9 or newer.
"""

# File descriptors that the host passes to both the evaluator and the solution.
CONTROL_FD, FILE_STREAM_FD = 3, 4
# File descriptors that only the evaluator gets.
JOURNAL_FD, BRIDGE_FD = 5, 6
