from django.dispatch import Signal

# Sent with `contest_id` and `user_ids`, in the transaction that sets or changes their scores.
attempts_scored = Signal()
