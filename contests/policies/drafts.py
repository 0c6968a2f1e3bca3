from contests.models import ActivityProblem, Participation


def accepts_drafts(participation: Participation, activity_problem: ActivityProblem) -> bool:
    is_in_exam = participation.is_open and participation.activity.is_exam
    return is_in_exam and accepts_editor_code(activity_problem)


def accepts_editor_code(activity_problem: ActivityProblem) -> bool:
    """Whether the problem can be judged, and takes source code rather than a zip or answers."""
    problem = activity_problem.problem
    takes_source_code = not (problem.is_paper or problem.zip_size_limit_mb)
    return takes_source_code and (problem.version_id is not None or problem.is_remote)
