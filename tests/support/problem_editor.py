"""Submits the forms of the admin's problem editor as a browser would."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.html import parse_html
from django.utils.encoding import force_bytes

ADD_PROBLEM_URL = "/admin/problems/problem/add/"
NEW_PROBLEM_FIELDS = {
    "title": "Sums",
    "statement": "Add **them**: $a+b$ <script>alert(1)</script>",
    "difficulty": "easy",
    "visibility": "public",
    "time_limit_ms": 1000,
    "memory_limit_mb": 256,
    "comparison": "tokens",
}


def build_editor_url(problem, path):
    return f"/admin/problems/problem/{problem.pk}/{path}/"


def load_problem_form(client, problem):
    """Return the data that the change form posts if it is saved unchanged."""
    response = client.get(build_editor_url(problem, "change"))
    return parse_form_data(response) if response.status_code == 200 else {}


def parse_form_data(response):
    return dict(_iter_form_controls(parse_html(response.text)))


def save_problem_form(client, problem, form_data=None, **fields):
    """Post `form_data`, by default that of a fresh form, with `fields` changed."""
    data = (load_problem_form(client, problem) if form_data is None else form_data) | fields
    response = client.post(build_editor_url(problem, "change"), data, follow=True)
    problem.refresh_from_db()
    return response


def _iter_form_controls(element):
    for child in (child for child in element.children if not isinstance(child, str)):
        attributes = dict(child.attributes)
        name, input_type = attributes.get("name"), attributes.get("type")
        if child.name == "textarea":
            yield name, "".join(child.children)
        elif child.name == "select":
            options = [dict(option.attributes) for option in child.children]
            yield name, [option["value"] or "" for option in options if "selected" in option]
        elif child.name == "input" and name and input_type not in ("file", "submit"):
            if input_type != "checkbox" or "checked" in attributes:
                yield name, attributes.get("value") or ("on" if input_type == "checkbox" else "")
        else:
            yield from _iter_form_controls(child)


def save_files(client, problem, contents, base_digests=None):
    """A value of `contents` is text, bytes, None to delete the file, or ("from", source name)."""
    if base_digests is None:
        files = client.get(build_editor_url(problem, "files")).context["files"]
        base_digests = {file["name"]: file["digest"] for file in files}
    changes, uploads = [], {}
    for index, (name, content) in enumerate(contents.items()):
        changes.append({"name": name, "base_digest": base_digests.get(name)})
        if isinstance(content, tuple):
            changes[-1]["source"] = content[1]
        elif content is not None:
            changes[-1]["upload"] = f"file-{index}"
            uploads[f"file-{index}"] = SimpleUploadedFile("content", force_bytes(content))
    data = {"changes": json.dumps(changes), **uploads}
    response = client.post(build_editor_url(problem, "files/save"), data)
    problem.refresh_from_db()
    return response


def read_file_text(client, problem, name):
    return client.get(build_editor_url(problem, "files/read"), {"name": name}).json()["text"]
