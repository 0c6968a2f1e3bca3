"""Derives a Java source's file name, so that its public class need not be named Main."""

import re

# Each alternative also matches if unterminated, so that invalid source is scanned in linear time.
_COMMENT_OR_LITERAL = re.compile(
    r'''//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?''',
    re.DOTALL,
)
# Java allows currency signs and combining marks, which \w lacks. The compiler rejects the rest.
_LETTER = r"[\w$\x80-\U0010ffff]"
_TOKEN = re.compile(rf"[{{}}(]|{_LETTER}+")
_UNICODE_ESCAPE = re.compile(r"(?<!\\)((?:\\\\)*+)\\u+([0-9a-fA-F]{4})")
_TYPE_KEYWORDS = ("class", "interface", "enum", "record")
MAX_STEM_BYTES = 249  # NAME_MAX, minus the length of ".class"


def get_java_template_values(source: str) -> dict[str, str]:
    """Return the file name's `stem`: the public class, or else a class with a main method."""
    current_class, public_class = "Main", None
    main_classes = []
    depth, is_public = 0, False
    previous_tokens = ("", "")
    for match in _TOKEN.finditer(_COMMENT_OR_LITERAL.sub(" ", _decode_unicode_escapes(source))):
        token = match[0]
        depth += {"{": 1, "}": -1}.get(token, 0)
        if depth == 1 and (*previous_tokens, token) == ("void", "main", "("):
            main_classes.append(current_class)
        elif depth == 0 and previous_tokens[1] in _TYPE_KEYWORDS and token not in "{}(":
            current_class = token
            public_class = token if is_public else public_class
        is_public = depth == 0 and token != "}" and (is_public or token == "public")
        previous_tokens = previous_tokens[1], token
    stem = public_class or (
        "Main" if "Main" in main_classes or not main_classes else main_classes[0]
    )
    return {"stem": stem if len(stem.encode()) <= MAX_STEM_BYTES else "Main"}


def _decode_unicode_escapes(source: str) -> str:
    """javac replaces each \\uXXXX before tokenizing."""
    text = _UNICODE_ESCAPE.sub(lambda match: match[1] + chr(int(match[2], 16)), source)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins surrogates
