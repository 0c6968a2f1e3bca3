from . import hosts, llm_calls, rejudges, submissions  # noqa: F401 - they register the admins
