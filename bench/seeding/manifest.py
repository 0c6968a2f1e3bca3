"""The seeded site's description, which the seeding process passes to the suite."""

from pydantic import BaseModel


class SeedManifest(BaseModel):
    summary: str
    headers: dict[str, dict[str, str]]  # authentication headers, by role
    url_parameters: dict[str, str | int]  # values for the placeholders in page paths
    browsers: list[tuple[str, str]] = []  # a cookie, and a submission that stays pending
