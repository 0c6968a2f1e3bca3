"""Normalizes a result's `details` for the problem's editors, and redacts them for the student."""

import json
from collections.abc import Iterator
from typing import Any

from judging.engine.verdicts import STATUS_BY_VERDICT, VERDICT_BY_STATUS, Verdict
from judging.evaluation.journal import Journal
from judging.evaluation.leak_detection import LeakDetector, canonicalize_text

Details = dict[str, Any]

MAX_CASES = 2000
MAX_VALUE_CHARS = 65_536
INPUT_KEY_CHARS = 40
MAX_PUBLIC_CHARS = 4096
# Each stored key of a case, and the keys that current and legacy scripts use for it.
CASE_KEY_ALIASES = {
    "input": ("input",),
    "expected_output": ("expected_output", "expected"),
    "actual_output": ("actual_output", "actual"),
    "message": ("message", "error"),
}
PUBLIC_KEYS = ("message", "summary", "score", "score_content", "score_format", "hidden_provided")
OUTPUT_WITHHELD_MESSAGE = (
    "Your output is not shown, because your code had already seen hidden data."
)


def build_editor_details(details: Details) -> Details:
    other_fields = {
        key: _truncate_value(value, MAX_VALUE_CHARS)
        for key, value in details.items()
        if key != "cases"
    }
    return {**other_fields, "cases": _normalize_cases(details)}


def build_public_details(editor_details: Details, journal: Journal, *, is_solved: bool) -> Details:
    """Remove hidden test data, and any text with which the solution could have leaked it."""
    detector = LeakDetector(journal, is_solved=is_solved)
    fields = {
        key: _normalize_whitespace(_truncate_value(editor_details[key], MAX_PUBLIC_CHARS))
        for key in PUBLIC_KEYS
        if key in editor_details
    }
    fields = {key: value for key, value in fields.items() if not detector.has_leak(value)}
    cases, public_cases = editor_details["cases"], []
    exposures = _iter_hidden_data_exposure(cases, journal.call_arguments)
    for number, (case, is_exposed) in enumerate(zip(cases, exposures, strict=True), 1):
        if case["hidden"]:
            case = _redact_hidden_case(case, number, detector)
        elif is_exposed and not _has_expected_output(case):
            # The solution could have saved a hidden input, and returned it for this case.
            case = {**case, "message": OUTPUT_WITHHELD_MESSAGE}
            case.pop("actual_output", None)
        elif is_exposed and detector.has_leak(case.get("message")):
            case = {**case, "message": None}
        public_cases.append(case)
    return {**fields, "cases": public_cases}


def _has_expected_output(case: Details) -> bool:
    actual, expected = case.get("actual_output"), case.get("expected_output")
    return format_value(actual).strip() == format_value(expected).strip()


def _iter_hidden_data_exposure(cases: list[Details], call_arguments: list[str]) -> Iterator[bool]:
    """Yield, for each case, whether the solution had received hidden data before it ran.

    The order of calls decides if the case's input matches a call. Otherwise that of `cases` does.
    """
    visible_keys = {key for case in cases if not case["hidden"] for key in _list_input_keys(case)}
    is_exposed_by_key: dict[str, bool] = {}
    has_received_hidden_data = False
    for arguments in call_arguments[:MAX_CASES] if visible_keys else ():
        key = canonicalize_text(arguments)[:INPUT_KEY_CHARS]
        is_exposed_by_key.setdefault(key, has_received_hidden_data)
        has_received_hidden_data |= bool(key) and key not in visible_keys
    follows_hidden_case = False
    for case in cases:
        follows_hidden_case |= case["hidden"]
        keys = () if case["hidden"] else _list_input_keys(case)
        matches = (is_exposed_by_key[key] for key in keys if key in is_exposed_by_key)
        yield next(matches, follows_hidden_case)


def _list_input_keys(case: Details) -> list[str]:
    """Return the canonical prefixes that match the input of `case` to a call's arguments.

    A script may pass an input that is a dict either whole, or as its values.
    """
    value = case.get("input")
    forms = [value, list(value.values())] if isinstance(value, dict) else [value]
    return [canonicalize_text(format_value(form))[:INPUT_KEY_CHARS] for form in forms]


def _redact_hidden_case(case: Details, number: int, detector: LeakDetector) -> Details:
    case_id, status = case["case_id"], case["status"]
    if status not in VERDICT_BY_STATUS and detector.has_leak(status):
        status = "Unknown"
    return {
        "case_id": str(number) if detector.has_leak(case_id) else _normalize_whitespace(case_id),
        "status": _normalize_whitespace(status),
        "hidden": True,
        "visibility": "hidden",
    }


def get_first_failure(details: Details) -> Verdict | None:
    verdicts = (VERDICT_BY_STATUS.get(case["status"]) for case in details["cases"])
    return next((verdict for verdict in verdicts if verdict not in (None, Verdict.AC)), None)


def _normalize_cases(details: Details) -> list[Details]:
    cases = []
    for number, (case, is_visible) in enumerate(_iter_cases_with_visibility(details), 1):
        if number > MAX_CASES:
            break
        normalized = {
            "case_id": str(case.get("case_id", case.get("id", number)))[:100],
            "status": _get_case_status(case),
            "hidden": not is_visible,
            "visibility": "visible" if is_visible else "hidden",
        }
        for key in ("time_ms", "memory_kb"):
            if type(case.get(key)) in (int, float) and 0 <= case[key] < 2**31:
                normalized[key] = round(case[key])
        for key, aliases in CASE_KEY_ALIASES.items():
            if alias := next((alias for alias in aliases if alias in case), None):
                normalized[key] = _truncate_value(case[alias], MAX_PUBLIC_CHARS)
        cases.append(normalized)
    return cases


def _iter_cases_with_visibility(details: Details) -> Iterator[tuple[Details, bool]]:
    """Yield each case in `details`, and whether it is visible.

    A case is hidden unless the script explicitly makes it visible.
    """
    if isinstance(details.get("cases"), list):
        for case in _filter_dicts(details["cases"]):
            yield case, case.get("hidden") is False
        return
    for name, group in details.items():
        if name in ("visible", "hidden") and isinstance(group, dict):
            for case in _filter_dicts(group.get("cases")):
                yield case, name == "visible" and not case.get("hidden")


def _filter_dicts(items: object) -> list[Details]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _get_case_status(case: Details) -> str:
    if isinstance(status := case.get("status"), str):
        return status[:40]
    for key in ("content_ok", "passed", "correct", "ok"):
        if isinstance(case.get(key), bool):
            return STATUS_BY_VERDICT[Verdict.AC if case[key] else Verdict.WA]
    return "Unknown"


def _truncate_value(value: Any, max_chars: int) -> Any:
    text = format_value(value)
    return value if len(text) <= max_chars else f"{text[:max_chars]}…"


def _normalize_whitespace(value: Any) -> Any:
    """Collapse whitespace, which a solution could use as a covert channel."""
    if isinstance(value, dict):
        return {
            _normalize_whitespace(key): _normalize_whitespace(item) for key, item in value.items()
        }
    if isinstance(value, list):
        return list(map(_normalize_whitespace, value))
    return " ".join(value.split()) if isinstance(value, str) else value


def format_value(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
