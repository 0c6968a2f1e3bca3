"""Finds LaTeX formulas in Markdown, and converts them to MathML."""

import re
from contextlib import suppress
from html import escape

from markdown import Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from math_core import LatexError, LatexToMathML

from .blocks import LATEX_COMMAND, BlockIndex
from .latex_rewrites import MACROS, rewrite_unsupported_latex

MAX_FORMULA_CHARS = 4_000  # a longer formula is displayed as source

LINE_BREAK = r"\n(?![ ]*\n)"
TEXT_WITH_FORMULA = r"\\(?:text|mbox)\{[^{}\n\x02]*+\}"  # its dollars do not end the outer formula
CODE_OR_FORMULA = re.compile(
    rf"""
      (?<!`)(?P<ticks>`++)(?:[^`\n]++|{LINE_BREAK}|(?!(?P=ticks)(?!`))`++)*+(?P=ticks)
    | \${{6}}(?P<polygon_block>(?:[^$\\\x02]|\\.)++)\${{6}}
    | \${{3}}(?P<polygon>(?:[^$\\\n\x02]|\\.|{LINE_BREAK})++)\${{3}}
    | \$\$(?P<lines_block>[ ]*+\n(?:[^$\\\x02]|\\.|\$(?!\$))++)\$\$
    | \$\$(?P<dollar_block>(?!\$)(?:[^$\\\n\x02]|\\.|{LINE_BREAK}|\$(?!\$))++)\$\$
    | \$(?P<dollar>(?:[^$`\\\n\x02]|{TEXT_WITH_FORMULA}|\\.|{LINE_BREAK})++)\$(?!\d)
    | \\\[(?P<bracket_block>(?:[^\\\x02]|\\[^][])++)\\\]
    | \\\((?P<bracket>(?:[^\\\n\x02]|\\[^()]|{LINE_BREAK})++)\\\)
    | \\.
    """,
    re.VERBOSE | re.DOTALL,
)
# Adds DMOJ's inline math, `~x~`. It does not match `1~n`, `H~2~O`, `~~deleted~~` or `~5 to ~10`.
INLINE_TOKEN = re.compile(
    rf"""{CODE_OR_FORMULA.pattern}
    | (?<![A-Za-z0-9~])~(?P<tilde>(?:[^~$`\\\n\x02]|\\[^(\[]|{LINE_BREAK})++)~(?![0-9~])
    """,
    CODE_OR_FORMULA.flags,
)
# Excludes prose, paths and C expressions between two tildes: `~/a:~/b`, `~a&~b`.
PLAIN_TILDE_FORMULA = re.compile(r"(?![ /])[ -~\u0370-\u03ff\u2200-\u22ff\xd7]++(?<![ /(&^,:=])")
# A tilde between two operands is a range or a C operator: `a[1]~a[n]`, `'a'~'z'`, `~a|~b`.
OPERAND_END = re.compile(r"""[])}%]|(?<=[\w*])\*(?=~\*)|['"](?=~['"])|(?<=</su[bp])>""")
OPERAND_START = re.compile(r"""[A-Za-z'"(\[*]""")
# Markdown removes these control characters from its input, so an author cannot forge a marker.
FORMULA_MARKER = re.compile("\x02formula:(\\d+)\x03")
CODE_TAG_OR_MARKER = re.compile(rf"<(/?)code\b[^<>]*+>|<[^<>]*+>|{FORMULA_MARKER.pattern}")
# Definitions are rejected, since a few nested macros can expand to gigabytes.
MACRO_DEFINITION = re.compile(r"\\([egx]?def|let|(re)?newcommand|providecommand)(?![A-Za-z])")


class FormulaPreprocessor(Preprocessor):
    """Replaces each formula with a marker, so that Markdown does not parse its *, _, | and \\."""

    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        self.formulas: list[re.Match[str]] = []

    def run(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines)
        blocks = BlockIndex(lines)
        parts = []
        copied_offset = search_offset = 0
        while match := INLINE_TOKEN.search(text, search_offset):
            search_offset = match.end()
            if match.lastgroup in (None, "ticks"):
                continue
            if _is_plain_text(match) or blocks.is_across_blocks(match):
                search_offset = match.start(match.lastgroup)  # the rest may open a real formula
            else:
                marker = f"\x02formula:{len(self.formulas)}\x03"
                parts += [text[copied_offset : match.start()], marker]
                self.formulas.append(match)
                copied_offset = search_offset
        return "".join([*parts, text[copied_offset:]]).split("\n")


def _is_plain_text(match: re.Match[str]) -> bool:
    if latex := match["tilde"]:
        if LATEX_COMMAND.search(latex):
            return False
        return not PLAIN_TILDE_FORMULA.fullmatch(latex) or _is_tilde_operator(match)
    return bool(match["dollar"]) and _is_currency(match)


def _is_tilde_operator(match: re.Match[str]) -> bool:
    """Whether an operand follows the closing tilde, and an operand or operator precedes a tilde."""
    if not OPERAND_START.match(match.string, match.end()):
        return False
    follows_operand = match.start() > 0 and OPERAND_END.match(match.string, match.start() - 1)
    return bool(follows_operand or re.search(r"\w[-+*|]\Z|, \S+\Z", match["tilde"]))


def _is_currency(match: re.Match[str]) -> bool:
    """Whether the two dollars are currency signs, as in "5$ or 6$", and not formula delimiters."""
    content = match["dollar"]
    if content == content.strip() or re.search(r"\\[a-z]|\^", content):
        return False
    follows_number = match.string[max(0, match.start() - 2) : match.start()].strip()[-1:].isdigit()
    return follows_number or "\n" in content or not content[0] == content[-1] == " "


class FormulaPostprocessor(Postprocessor):
    """Replaces each marker with MathML, or with the escaped source inside code or a tag."""

    def __init__(self, formulas: list[re.Match[str]]) -> None:
        super().__init__()
        self._formulas = formulas
        self._is_in_code = False
        self._converter = LatexToMathML(
            macros=MACROS, allow_unreliable_rendering=True, fancy_error=False
        )

    def run(self, text: str) -> str:
        return CODE_TAG_OR_MARKER.sub(self._replace_token, text)

    def _replace_token(self, token: re.Match[str]) -> str:
        code_tag_slash, formula_index = token.groups()
        if code_tag_slash is not None:
            self._is_in_code = not code_tag_slash
        if formula_index is None or self._is_in_code:
            return FORMULA_MARKER.sub(self._escape_source, token[0])
        return self._render_formula(self._formulas[int(formula_index)])

    def _escape_source(self, marker: re.Match[str]) -> str:
        return escape(self._formulas[int(marker[1])][0])

    def _render_formula(self, formula: re.Match[str]) -> str:
        group_name = str(formula.lastgroup)
        latex = re.sub(r"\n(> ?)+", "\n", formula[group_name])  # strips blockquote prefixes
        if len(latex) <= MAX_FORMULA_CHARS and not MACRO_DEFINITION.search(latex):
            is_block = "block" in group_name
            for rewrite in (str, rewrite_unsupported_latex):
                with suppress(LatexError):
                    source = rewrite(latex)
                    return self._converter.convert_with_global_state(source, displaystyle=is_block)
        return f'<code class="latex-error">{escape(formula[0])}</code>'
