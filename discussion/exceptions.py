from django.core.exceptions import ValidationError


class EditConflictError(ValidationError):
    """Another editor has saved the editorial since this revision was loaded."""
