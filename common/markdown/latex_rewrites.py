"""Rewrites LaTeX that KaTeX and MathJax accept into the subset that math-core converts."""

import re

MACROS = {
    **dict.fromkeys(("mbox", "hbox", "textup", "textnormal"), r"\text{#1}"),
    **dict.fromkeys(("mathnormal", "smash"), "{#1}"),
    **dict.fromkeys(("dotsc", "dotso"), r"\ldots"),
    **{name: rf"\operatorname{{{name}}}" for name in ("lcm", "xor")},
    "pmb": r"\boldsymbol{#1}",
    "substack": r"{\scriptstyle\begin{matrix}#1\end{matrix}}",
    "Q": r"\mathbb{Q}",
    "and": r"\land",
    "or": r"\lor",
    "LaTeX": r"\text{LaTeX}",
}
TEXT_COMMAND = re.compile(r"(\\(?:text(?:rm|tt|sf|bf|it)?|mbox)\s*+)\{((?:[^{}\\]|\\.)*+)\}", re.S)
TEXT_SPECIAL = re.compile(r"\\.|\$((?:[^$\\]|\\.)++)\$|[_#]", re.DOTALL)
REWRITES = [
    # math-core has no sizes in math mode, so the formula keeps the size of the surrounding text.
    (r"\\(?:tiny|(?:script|footnote|normal)size|small|large|Large|LARGE|[hH]uge)(?![A-Za-z])", " "),
    (r"\\(begin|end)\{(?:split|eqnarray\*?)\}", r"\\\1{aligned}"),
    (r"\\cr(?![A-Za-z])", r"\\\\"),
    (r"\\tag\{([^{}]*+)\}", r"\\qquad\\text{(\1)}"),
    (r"\\textcolor(\{#\w++\})\{", r"{\\color\1"),
    (r"\\color\{#([0-9A-Fa-f]{6})\}", r"\\color[HTML]{\1}"),
    (r"\\(?:textasciitilde|textbackslash|textdollar)(?![A-Za-z])", r"\\text{\g<0>}"),
]


def rewrite_unsupported_latex(latex: str) -> str:
    for pattern, replacement in REWRITES:
        latex = re.sub(pattern, replacement, latex)
    return TEXT_COMMAND.sub(_rewrite_text_command, latex)


def _rewrite_text_command(text_command: re.Match[str]) -> str:
    """Move `$...$` out of the command's argument, and escape `_` and `#` in it."""
    command, argument = text_command.groups()

    def replace_special(match: re.Match[str]) -> str:
        if match[1]:
            return f"}}{{{match[1]}}}{command}{{"
        return match[0] if match[0].startswith("\\") else f"\\{match[0]}"

    return f"{command}{{{TEXT_SPECIAL.sub(replace_special, argument)}}}"
