"""Builds URLs for every route of the site from the rows in the database."""

import re
from itertools import product

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from accounts.models import User
from contests.models import Activity
from courses.models import Course
from discussion.models import Post
from hacks.models import Hack
from judging.models import Submission
from objective.models import Attempt, Question
from problems.models import Problem

# The model that a parameter refers to, by the path segment before it.
MODELS_BY_SEGMENT = {
    **dict.fromkeys(["activities", "contests"], Activity),
    **dict.fromkeys(["attempts", "scripts"], Attempt),
    **dict.fromkeys(
        ["submissions", "solutions", "self-tests", "%(label)s", "%(first)s"], Submission
    ),
    **dict.fromkeys(["problems", "paper", "problem"], Problem),
    **dict.fromkeys(["marks", "students"], User),
    "classes": Course,
    "hacks": Hack,
    "posts": Post,
    "questions": Question,
}
FIXED_VALUES = {"label": ["A", "B"], "extension": ["csv"], "kind": ["exam"]}
UNKNOWN_UUID = "00000000-0000-0000-0000-000000000000"


def iter_route_regexes(resolver=None, prefix=""):
    for pattern in (resolver or get_resolver()).url_patterns:
        regex = prefix + pattern.pattern.regex.pattern.removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from iter_route_regexes(pattern, regex)
        elif "app_label" not in regex and pattern.name != "schema":  # these hold no data
            yield regex


def list_parameter_values(template, regex, name):
    if name in FIXED_VALUES:
        return FIXED_VALUES[name]
    if name == "username":
        return User.objects.exclude(public_name=None).values_list("public_name", flat=True)
    segments = template.partition(f"%({name})s")[0].rstrip("/").split("/")
    is_uuid = f"<{name}>[0-9a-f]" in regex
    model = MODELS_BY_SEGMENT.get(segments[-1])
    if name == "content_type_id":  # the admin's redirect to an object's page
        return [ContentType.objects.get_for_model(User).pk]
    if name == "object_id":
        model = User if segments[1] == "r" else apps.get_model(*segments[1:3])
    if model is None:
        return [UNKNOWN_UUID if is_uuid else 1]
    uses_uuid = is_uuid or (model is Problem and segments[0] != "admin")
    values = model.objects.order_by("pk").values_list("uuid" if uses_uuid else "pk", flat=True)
    return list(values[:5] if name == "object_id" else values) or [UNKNOWN_UUID if is_uuid else 1]


def list_urls():
    """Return at least one URL for each route."""
    urls = []
    for regex in iter_route_regexes():
        template, names = normalize(regex)[0]
        candidates = [list_parameter_values(template, regex, name) for name in names]
        paths = [
            template % dict(zip(names, values, strict=True)) for values in product(*candidates)
        ]
        assert any(re.match(regex, path) for path in paths), regex
        urls += [f"/{path}" for path in paths]
    return list(dict.fromkeys(urls))
