from judging.models import Submission
from judging.services.rejudges import apply_rejudge, start_rejudge


def create_rejudge(submissions=None):
    submissions = Submission.objects.all() if submissions is None else submissions
    return start_rejudge(submissions, author=submissions[0].problem.owner, subject="test")


def run_and_apply_rejudge(judge, submissions=None):
    rejudge = create_rejudge(submissions)
    judge.run_pending_judgements()
    apply_rejudge(rejudge)
