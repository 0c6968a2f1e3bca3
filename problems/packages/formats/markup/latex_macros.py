"""The LaTeX macros and environments that the converter supports, and their pylatexenc contexts.

A signature is "name" or "name:arguments", where `arguments` is in pylatexenc's notation: `{` for
a required argument, `[` for an optional one and `*` for an optional star.
"""

from collections.abc import Iterable
from itertools import chain

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

# Macro signatures by the opening and closing Markdown that replaces them.
STYLE_SIGNATURES = {
    ("**", "**"): ("textbf:{", "bf", "bfseries"),
    ("*", "*"): ("textit:{", "emph:{", "textsl:{", "it", "em", "itshape"),
    ("`", "`"): ("texttt:{", "t:{", "path:{", "tt", "ttfamily"),
    ("<u>", "</u>"): ("underline:{", "uline:{"),
    ("~~", "~~"): ("sout:{",),
    ("<sup>", "</sup>"): ("textsuperscript:{",),
    ("<sub>", "</sub>"): ("textsubscript:{",),
    (" (", ")"): ("footnote:[{",),
    ("\n\n*", "*\n\n"): ("caption:[{",),
    ("\n\n## ", "\n\n"): ("section:*[{",),
    ("\n\n### ", "\n\n"): ("subsection:*[{", "subsubsection:*[{", "paragraph:*[{"),
}
# Macros that are replaced by their last argument.
UNWRAPPED_SIGNATURES = """text:{ textrm:{ textsf:{ textsc:{ textnormal:{ mbox:{ fbox:{ centerline:{
    makecell:[{ shortstack:[{ textcolor:[{{ parbox:[{{ raisebox:{{ scalebox:{{ resizebox:{{{
    multicolumn:{{{ multirow:{{{"""
DROPPED_SIGNATURES = """problemname:{ label:{ vspace:*{ hspace:*{ setlength:{{ color:[{ cline:{
    hline toprule midrule bottomrule centering raggedright noindent indent newpage clearpage
    pagebreak smallskip medskip bigskip hfill vfill tiny scriptsize footnotesize small normalsize
    large Large LARGE huge rm sf sc normalfont nextsample remainingsamples - /
    renewcommand:*{[[{ documentclass:[{ usepackage:[{"""
# Macros that each have their own branch in the converter.
SPECIAL_SIGNATURES = "includegraphics:*[{ illustration:{{{ url:{ href:{{ item:[ epigraph:{{ ref:{"
ENVIRONMENT_SIGNATURES = """tabular:[{ tabularx:{{ longtable:[{ minipage:[{ wrapfigure:[{{ figure:[
    table:[ itemize:[ enumerate:[ description:["""
MARKDOWN_BY_MACRO = {"\\": "<br>", "newline": "<br>", "par": "\n\n", "textbackslash": "\\\\"}
# Symbols that pylatexenc does not convert as statements need.
TEXT_BY_MACRO = {
    **{"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_", "euro": "€"},
    **{"textasciicircum": "^", "textasciitilde": "~", "textquotesingle": "'", "LaTeX": "LaTeX"},
}


def _parse_signatures(signatures: Iterable[str]) -> dict[str, str]:
    """Return each signature's arguments by its name."""
    parts = (signature.partition(":") for signature in signatures)
    return {name: arguments for name, _colon, arguments in parts}


DELIMITERS_BY_MACRO = {
    name: delimiters
    for delimiters, signatures in STYLE_SIGNATURES.items()
    for name in _parse_signatures(signatures)
}
UNWRAPPED_MACROS = _parse_signatures(UNWRAPPED_SIGNATURES.split())
DROPPED_MACROS = _parse_signatures(DROPPED_SIGNATURES.split())
ARGUMENTS_BY_MACRO = (
    UNWRAPPED_MACROS
    | DROPPED_MACROS
    | _parse_signatures(chain(SPECIAL_SIGNATURES.split(), *STYLE_SIGNATURES.values()))
)

PARSER_CONTEXT = latexwalker.get_default_latex_context_db()
PARSER_CONTEXT.add_context_category(
    "statements",
    macros=[MacroSpec(*item) for item in ARGUMENTS_BY_MACRO.items()],
    environments=[
        EnvironmentSpec(*item) for item in _parse_signatures(ENVIRONMENT_SIGNATURES.split()).items()
    ],
    prepend=True,
)
TEXT_CONVERTER = latex2text.LatexNodes2Text()  # converts accents and most named symbols
TEXT_CONVERTER.latex_context.add_context_category(
    "statements",
    macros=[latex2text.MacroTextSpec(*item) for item in TEXT_BY_MACRO.items()],
    prepend=True,
)
