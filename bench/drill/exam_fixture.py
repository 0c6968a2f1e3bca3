"""The seeded exam's description, which the seeding process passes to the drill."""

from typing import NamedTuple

from pydantic import BaseModel


class ExamStudent(NamedTuple):
    participation_id: int
    attempt_url: str
    headers: dict[str, str]


class ExamFixture(BaseModel):
    activity_id: int
    url: str
    deadline: float  # Unix time
    question_id: str
    paper_revision: int
    rejudge_id: int
    students: list[ExamStudent]
    teacher_headers: dict[str, str]
