"""Formats text in the Markdown dialect that statements use."""

import re
from textwrap import indent

SPECIAL_CHAR_PATTERN = re.compile(r"[\\`*_$<|~]|&(?=#?\w+;)|(?<=\])\(|^=(?==*+$)", re.MULTILINE)
ENTITY_BY_CHAR = {"&": "&amp;", "(": "&#40;", "=": "&#61;"}  # a backslash cannot escape these
# The start of a heading, a block quote or a list item.
BLOCK_PREFIX_PATTERN = re.compile(r"^([ ]*)(?:([#>]|[-+](?=[ -]))|(\d+)\.(?= ))", re.MULTILINE)
TEXT_MACRO_PATTERN = re.compile(r"\\(?:text|textrm|mbox)\{((?:[^{}]|\{[^{}]*+\})*+)\}")


def escape_markdown(text: str) -> str:
    def escape_block_prefix(match: re.Match[str]) -> str:
        spaces, symbol, number = match.groups()
        return f"{spaces}\\{symbol}" if symbol else f"{spaces}{number}\\."

    text = SPECIAL_CHAR_PATTERN.sub(lambda char: ENTITY_BY_CHAR.get(char[0], f"\\{char[0]}"), text)
    return BLOCK_PREFIX_PATTERN.sub(escape_block_prefix, text)


def format_code_span(text: str) -> str:
    text = " ".join(text.split())
    fence, padding = _build_fence(text, 1), " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""


def format_code_block(text: str) -> str:
    fence = _build_fence(text, 3)
    code = text.replace("\r\n", "\n").strip("\n").rstrip()
    return f"\n\n{fence}\n{code}\n{fence}\n\n"


def _build_fence(text: str, min_length: int) -> str:
    """Return a run of backticks that is longer than any in `text`."""
    return "`" * max([min_length, *(len(run) + 1 for run in re.findall("`+", text))])


def wrap_paragraphs(text: str, opening: str, closing: str) -> str:
    """Wrap each paragraph, because emphasis cannot span paragraphs or start or end with a space."""

    def wrap_paragraph(paragraph: str) -> str:
        content = paragraph.strip()
        return paragraph.replace(content, opening + content + closing, 1) if content else paragraph

    return text if "```" in text else "\n\n".join(map(wrap_paragraph, text.split("\n\n")))


def format_table(rows: list[list[str]]) -> str:
    if not rows:
        return ""
    column_count = max(map(len, rows))
    header, *body = ([" ".join(cell.split()) for cell in row] for row in rows)
    lines = [header + [""] * (column_count - len(header)), ["---"] * column_count, *body]
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n\n"


def format_block_quote(text: str) -> str:
    return "\n\n" + indent(normalize_blank_lines(text), "> ", lambda line: True) + "\n\n"


def format_block_formula(tex: str) -> str:
    return f"\n\n$${_flatten_formula(tex)}$$\n\n"


def format_inline_formula(tex: str, next_char: str) -> str:
    tex = _flatten_formula(tex)
    is_dollar_ambiguous = re.search(r"[$`]", tex) or re.match(r"[$\d]", next_char)
    return tex and (rf"\({tex}\)" if is_dollar_ambiguous else f"${tex}$")


def _flatten_formula(tex: str) -> str:
    r"""Join the lines, and move formulas out of `\text`, where the renderer does not allow them."""

    def split_text_macro(match: re.Match[str]) -> str:
        parts = re.split(r"(?<!\\)\$", match[1])
        parts[::2] = (part and rf"\text{{{part}}}" for part in parts[::2])
        return "{" + "".join(parts) + "}" if len(parts) > 1 else match[0]

    return TEXT_MACRO_PATTERN.sub(split_text_macro, " ".join(tex.split()))


def normalize_blank_lines(markdown: str) -> str:
    """Remove trailing spaces and repeated blank lines outside code blocks."""
    parts = re.split(r"(?ms)(^ *```+\n.*?^ *```+$)", markdown)
    parts[::2] = (
        re.sub(r"(?:<br>)?\n(?: *+\n)+", "\n\n", re.sub(r"(?<! ) ++\n", "\n", part))
        for part in parts[::2]
    )
    return "".join(parts).strip()
