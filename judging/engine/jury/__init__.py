"""Jury programs: the checkers, interactors, validators and graders in a problem package.

They are as untrusted as submissions. They run in sandbox instances that never run a submission,
because those instances have held answers.
"""
