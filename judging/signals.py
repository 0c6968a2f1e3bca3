from django.dispatch import Signal

# Sent with `judgement`, in the transaction that stores its result.
judgement_finished = Signal()

# Sent with `submission_ids`, in the transaction that changes their current results.
submission_results_changed = Signal()

# Sent with `submission_ids`, in the transaction of each applied batch.
rejudge_applied = Signal()

# Sent in a worker process when the broker reports new work.
work_enqueued = Signal()
