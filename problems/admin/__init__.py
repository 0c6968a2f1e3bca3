from . import site_settings  # noqa: F401 - registers its admin classes
