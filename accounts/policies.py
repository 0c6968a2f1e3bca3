from accounts.models import Viewer


def is_setter(user: Viewer) -> bool:
    """Return whether `user` is a setter, a teacher or an admin."""
    return user.is_staff and user.has_perm("problems.add_problem")
