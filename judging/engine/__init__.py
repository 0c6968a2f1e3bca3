"""Compiles, runs, checks and scores programs. It takes and returns plain data, without Django.

Start at `judge.judge_task`.
"""
