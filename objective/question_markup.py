"""Renders question text. Only Markdown that cannot be mistaken for code is interpreted.

Characters that Markdown would consume are replaced by placeholders before rendering, and restored
as escaped text afterwards.
"""

import re
from html import escape

from common.markdown.blocks import TABLE_RULE
from common.markdown.formulas import CODE_OR_FORMULA
from common.markdown.limits import MarkdownLimitError
from common.markdown.rendering import render_markdown

# Increment this when the output changes, so that stored HTML is not reused.
RENDERER_VERSION = 2

# Most options are a few words or a number, which need no Markdown converter.
PLAIN_TEXT = re.compile(r"(?:[^\s`$\\*~\[<]| (?! ))++")

MASKED_CHARACTERS = "\\*_<>&[]#~+-=.)$ "
FIRST_PLACEHOLDER = 0xFDD0  # 32 noncharacters, which Unicode reserves for internal use
PLACEHOLDERS = {char: chr(code) for code, char in enumerate(MASKED_CHARACTERS, FIRST_PLACEHOLDER)}
ANY_PLACEHOLDER = re.compile(f"[{''.join(PLACEHOLDERS.values())}]")
UNMASK_TABLE = str.maketrans(
    {placeholder: escape(char) for char, placeholder in PLACEHOLDERS.items()}
)
TOKEN_MARKER = "\ufdef"

FENCED_CODE = re.compile(
    r"^ *+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n(?s:.*?)^ *+(?P=fence)[`~]*+ *+$", re.MULTILINE
)
# A link needs a URL, since `handlers[0](event)` is code.
LINK = re.compile(
    r"""!\[[^][\n]*+\]\([^()\n]*+\)
      | \[[^][\n]*+\]\((?:https?://|mailto:|/)(?:[^()\n]|\([^()\n]*+\))*+\)
      | <https?://[^<>\s]++>""",
    re.VERBOSE,
)
# Only around whole words, since `2**3**2`, `a*b*c` and `(*p)*(*q)` are code.
EMPHASIS = re.compile(
    r"""(?<![A-Za-z0-9_*~)\]\\])(\*{2,3}|~~)(?![\s,.;)/])([^*~\n]++)(?<![\s,(/])\1(?![A-Za-z0-9_*(])
      | (?<![^\s(\u201c])(\*)([^\W_](?:[^\W_]|[ ,'-])*+)(?<![ ,])\*(?![^\s.,;:?!)\u201d])""",
    re.VERBOSE,
)
INLINE_SYNTAX = re.compile(r"[\\*_<>&\[\]~$]")
LIST_MARKER = re.compile(r" *+(?:([-+*])|(\d{1,9})[.)]) (?=[^\s*+-])")
HEADING = re.compile(r"#{2,6} +\w")  # a single # starts a comment
BLOCK_SYNTAX = re.compile(r"^[#+=-]|(?<=\d)[.)](?= |$)")
SIGNIFICANT_SPACES = re.compile(r"^ +(?=\S)| {2,}+(?=\S)")


def render_question_text(text: str) -> str:
    if not text.strip():
        return ""
    if PLAIN_TEXT.fullmatch(text) and not text.startswith((" ", "##")):
        return f"<p>{escape(text.rstrip())}</p>"
    try:
        html = render_markdown(_mask_code(text))
    except MarkdownLimitError:
        return f"<pre>{escape(text)}</pre>"
    return re.sub(f"{PLACEHOLDERS[' ']}+", r"<samp>\g<0></samp>", html).translate(UNMASK_TABLE)


def _mask_code(text: str) -> str:
    text = ANY_PLACEHOLDER.sub("", re.sub(r"\r\n?", "\n", text)).replace(TOKEN_MARKER, "")
    parts, position = [], 0
    for fence in FENCED_CODE.finditer(text):
        parts += [_mask_prose(text[position : fence.start()]), fence[0]]
        position = fence.end()
    return "".join([*parts, _mask_prose(text[position:])])


def _mask_prose(text: str) -> str:
    text, tokens = _extract_tokens(text)
    paragraphs = re.split(r"\n(?:[ \t]*+\n)+", text.replace("\xa0", " ").expandtabs(4))
    has_list = _has_list(text.split("\n"))
    masked = "\n\n".join(_mask_paragraph(paragraph, has_list) for paragraph in paragraphs)
    remaining_tokens = iter(tokens)
    return re.sub(TOKEN_MARKER, lambda _: next(remaining_tokens), masked)


def _extract_tokens(text: str) -> tuple[str, list[str]]:
    """Replace inline code, formulas, images and links by `TOKEN_MARKER`, and return them."""
    parts, tokens, position = [], [], 0
    for start in re.finditer(r"[`$\\!\[<]", text):
        if start.start() < position:
            continue
        match = LINK.match(text, start.start()) or CODE_OR_FORMULA.match(text, start.start())
        if match and _is_markup(match):
            parts += [text[position : match.start()], TOKEN_MARKER]
            tokens.append(match[0])
            position = match.end()
    return "".join([*parts, text[position:]]), tokens


def _is_markup(match: re.Match[str]) -> bool:
    if match.re is LINK:
        return True
    if match.lastgroup is None:  # a backslash and one character
        return match[0] in (r"\$", r"\_")
    if match.lastgroup != "dollar":
        return True
    # In `$a + $b` and `$x.$y`, the second dollar sign starts a variable.
    precedes_identifier = re.match(r"[A-Za-z_{(]", match.string[match.end() : match.end() + 1])
    return not (precedes_identifier and re.search(r'[-+*/.,=<>:;(\["\s]\Z', match["dollar"]))


def _has_list(lines: list[str]) -> bool:
    """Return whether `lines` contain a list that Markdown should render.

    A single `- 5` or `3. x` is a value. Numbers must be consecutive, or Markdown would renumber the
    lines of a code listing.
    """
    markers = [marker for line in lines if (marker := LIST_MARKER.match(line))]
    numbers = [int(marker[2]) for marker in markers if marker[2]]
    previous_numbers = [0, *numbers]
    return len(markers) > 1 and all(
        number == 1 or number - 1 in previous_numbers[: index + 1]
        for index, number in enumerate(numbers)
    )


def _mask_paragraph(paragraph: str, has_list: bool) -> str:
    lines = paragraph.split("\n")
    masked_lines = []
    is_table = is_list = False
    for line, next_line in zip(lines, [*lines[1:], ""], strict=True):
        is_table |= "|" in line and bool(TABLE_RULE.fullmatch(next_line))
        marker = LIST_MARKER.match(line) if has_list else None
        is_list |= bool(marker)
        if is_table or HEADING.match(line):
            masked_lines.append(_mask_inline(line))
            continue
        prefix = marker[0] if marker else ""
        content = line.removeprefix(prefix).rstrip()
        masked = _mask_line(content.lstrip() if is_list and not marker else content)
        has_break = masked and next_line.strip() and not (has_list and LIST_MARKER.match(next_line))
        masked_lines.append(prefix + masked + ("  " if has_break else ""))
    return "\n".join(masked_lines)


def _mask_line(line: str) -> str:
    return SIGNIFICANT_SPACES.sub(_mask_match, BLOCK_SYNTAX.sub(_mask_match, _mask_inline(line)))


def _mask_inline(line: str) -> str:
    parts, position = [], 0
    for match in EMPHASIS.finditer(line):
        delimiter, content = match[1] or match[3], match[2] or match[4]
        parts.append(INLINE_SYNTAX.sub(_mask_match, line[position : match.start()]))
        parts += [delimiter, INLINE_SYNTAX.sub(_mask_match, content), delimiter]
        position = match.end()
    return "".join([*parts, INLINE_SYNTAX.sub(_mask_match, line[position:])])


def _mask_match(match: re.Match[str]) -> str:
    return "".join(PLACEHOLDERS[char] for char in match[0])
