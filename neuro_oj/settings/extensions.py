"""Extension points, through which an app calls another app that it must not import.

`common.extensions` loads them.
"""

PROBLEM_ACCESS_POLICY = "contests.providers.problems.ActivityProblemAccessPolicy"
QUESTION_STORE = "objective.providers.PaperQuestionStore"
SUBMISSION_POLICY = "hacks.providers.ProblemLockSubmissionPolicy"
ATTEMPT_POLICY = "contests.providers.attempts.ActivityAttemptPolicy"
ENROLLMENT_PROVIDER = "courses.providers.CourseEnrollmentProvider"
COURSE_ACTIVITY_PROVIDER = "contests.providers.courses.ActivityProvider"

# By `Submission.purpose`, or else by `Problem.kind`. The protocols are in `judging.extensions`.
JUDGE_BACKENDS = {
    "hack_step": "hacks.backends.HackStepBackend",
    "classic": "judging.backends.classic.ClassicBackend",
    "bundle": "judging.backends.bundle.BundleBackend",
    "remote": "remote.backends.RemoteDispatcher",
}

# Functions without arguments, and their intervals in seconds. Every worker runs each in a thread.
PERIODIC_JOBS = {
    "common.db.batching.resume_pending_jobs": 2,
    "common.db.batching.resume_urgent_jobs": 2,
    "contests.services.deadlines.process_all_deadlines": 5,
    "ratings.services.ratings.recompute_ratings_if_stale": 5,
    "hacks.services.lifecycle.restart_orphaned_hacks": 5,
    "judging.worker.cleanup.run_worker_cleanup": 15,
    "operations.services.cleanup.run_cleanup_if_due": 600,
}
