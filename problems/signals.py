from django.dispatch import Signal

# Sent with `problem` and `calibration` when the problem's files or limits change, so that a
# submission may get a different result.
judging_changed = Signal()
