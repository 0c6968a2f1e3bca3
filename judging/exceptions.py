class JudgementLeaseLostError(Exception):
    """Another worker has claimed the judgement, or it was deleted."""
