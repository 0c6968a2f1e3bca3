"""Converts the LaTeX of olympiad statements to Markdown. Formulas stay in TeX."""

import re
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from pylatexenc.latexwalker import (
    LatexCharsNode,
    LatexEnvironmentNode,
    LatexGroupNode,
    LatexMacroNode,
    LatexMathNode,
    LatexSpecialsNode,
    LatexWalker,
)

from common.diagnostics import format_names
from common.i18n import gettext as _
from problems.packages.formats.markup.latex_macros import (
    ARGUMENTS_BY_MACRO,
    DELIMITERS_BY_MACRO,
    DROPPED_MACROS,
    MARKDOWN_BY_MACRO,
    PARSER_CONTEXT,
    TEXT_CONVERTER,
    UNWRAPPED_MACROS,
)
from problems.packages.formats.markup.latex_preprocessing import (
    assign_label_numbers,
    expand_definitions,
    expand_shorthands,
    remove_hidden_text,
)
from problems.packages.formats.markup.markdown_syntax import (
    escape_markdown,
    format_block_formula,
    format_block_quote,
    format_code_block,
    format_code_span,
    format_inline_formula,
    format_table,
    normalize_blank_lines,
    wrap_paragraphs,
)
from problems.packages.formats.markup.statement import StatementBuilder

type Node = Any  # pylatexenc has no type annotations

MAX_CHARS = 100_000
MAX_COLUMN_SPAN = 20
MATH_ENVIRONMENT_PATTERN = re.compile(r"(equation|displaymath|align|eqnarray|gather|multline)\*?")
SECTION_ENVIRONMENTS = ("Input", "Output", "Interaction")
BULLET_BY_ENVIRONMENT = {"itemize": "- ", "description": "- ", "enumerate": "1. "}


def convert_latex(source: str, statement: StatementBuilder) -> str:
    """Return Markdown. Images and warnings are added to `statement`."""
    source = remove_hidden_text(source)  # first, so that the fallback cannot display it
    if len(source) > MAX_CHARS or len(expanded := expand_definitions(source)) > MAX_CHARS:
        return statement.format_unconverted(source)
    expanded = expand_shorthands(expanded)
    converter = _LatexConverter(statement, assign_label_numbers(expanded))
    try:
        nodes = LatexWalker(expanded, PARSER_CONTEXT, tolerant_parsing=False).get_latex_nodes()[0]
        markdown = converter.convert(nodes)
    except Exception:  # pylatexenc raises arbitrary exceptions for invalid input
        return statement.format_unconverted(source)
    if converter.unsupported_names:
        message = _(
            "Unsupported LaTeX was removed: %(names)s. Check the statement.",
            names=format_names(sorted(converter.unsupported_names)),
        )
        statement.add_warning(message)
    return normalize_blank_lines(markdown)


def to_plain_text(source: str) -> str:
    """Convert a title, which cannot contain markup."""
    try:
        return " ".join(TEXT_CONVERTER.latex_to_text(source, tolerant_parsing=False).split())
    except Exception:  # pylatexenc raises arbitrary exceptions for invalid input
        return source


class _LatexConverter:
    def __init__(self, statement: StatementBuilder, number_by_label: dict[str, str]) -> None:
        self.unsupported_names: set[str] = set()
        self._statement = statement
        self._number_by_label = number_by_label

    def convert(self, nodes: list[Node]) -> str:
        parts = [""]
        for index, node in enumerate(nodes):
            if _is_macro(node, *DELIMITERS_BY_MACRO) and not ARGUMENTS_BY_MACRO[node.macroname]:
                # A switch such as \bf applies to the rest of its group. Polygon also allows \bf{x}.
                rest = nodes[index + 1 :]
                end = 1 if rest and isinstance(rest[0], LatexGroupNode) else len(rest)
                styled_text = self._apply_style(node.macroname, rest[:end])
                return "".join([*parts, styled_text, self.convert(rest[end:])])
            text = self._convert_node(node)
            if text := text.lstrip(" ") if parts[-1].endswith(("\n", " ")) else text:
                parts.append(text)
        return "".join(parts)

    def _convert_node(self, node: Node) -> str:
        match node:
            case LatexCharsNode():
                text = node.chars.replace("<<", "«").replace(">>", "»").replace("`", "\u2018")
                paragraphs = re.split(r"\n[^\S\n]*+\n\s*", text)
                return "\n\n".join(escape_markdown(re.sub(r"\s+", " ", p)) for p in paragraphs)
            case LatexSpecialsNode():
                return escape_markdown(TEXT_CONVERTER.nodelist_to_text([node]))
            case LatexGroupNode():
                return self.convert(node.nodelist)
            case LatexMathNode():
                if node.displaytype == "display":
                    return format_block_formula(_get_source(node.nodelist))
                next_char = node.parsing_state.s[node.pos + node.len : node.pos + node.len + 1]
                return format_inline_formula(_get_source(node.nodelist), next_char)
            case LatexMacroNode():
                text = self._convert_macro(node, node.macroname, _get_arguments(node))
                # A macro consumes the whitespace after it, but a paragraph break must be kept.
                return text + ("\n\n" if node.macro_post_space.count("\n") > 1 else "")
            case LatexEnvironmentNode():
                return f"\n\n{self._convert_environment(node, node.environmentname).strip()}\n\n"
        return ""

    def _convert_macro(self, node: Node, name: str, arguments: list[Node]) -> str:
        if name in DELIMITERS_BY_MACRO:
            return self._apply_style(name, arguments[-1:])
        if name in UNWRAPPED_MACROS:
            return self.convert(arguments[-1:])
        if name in DROPPED_MACROS or name in MARKDOWN_BY_MACRO:
            return MARKDOWN_BY_MACRO.get(name, "")
        match name:
            case "verb":
                return format_code_span(node.nodeargd.verbatim_text)
            case "ref":
                return self._number_by_label.get(_get_source(arguments[0].nodelist), "")
            case "includegraphics":
                return self._statement.resolve_image(_get_source(arguments[-1].nodelist))
            case "illustration":
                image = self._statement.resolve_image(_get_source(arguments[1].nodelist))
                return f"\n\n{image}\n\n{self.convert(arguments[2:]).strip()}\n\n"
            case "url" | "href":
                url = _get_source(arguments[0].nodelist).replace("\\", "")
                return f"[{self.convert(arguments[1:]) or escape_markdown(url)}](<{url}>)"
            case "epigraph":
                paragraphs = (self.convert([argument]) for argument in arguments)
                return format_block_quote("\n\n".join(paragraphs))
        is_unknown = TEXT_CONVERTER.latex_context.get_macro_spec(name) is None
        if is_unknown or name in ("input", "include"):
            self.unsupported_names.add(f"\\{name}")
            return ""
        return escape_markdown(TEXT_CONVERTER.nodelist_to_text([node]))

    def _apply_style(self, macro_name: str, nodes: list[Node]) -> str:
        opening, closing = DELIMITERS_BY_MACRO[macro_name]
        if opening != "`":
            text = self.convert(nodes)
            if "\n" in opening:  # a block, such as a heading
                return opening + text.strip() + closing
            return wrap_paragraphs(text, opening, closing)
        source = _get_source(nodes)
        if re.search(r"(?<!\\)\$", source):  # a code span would display the formula's TeX
            return self.convert(nodes)
        source = re.sub(r"(?<!\\)([-'`])", r"\1{}", source)  # prevents ligatures such as --
        return format_code_span(TEXT_CONVERTER.latex_to_text(source, latex_context=PARSER_CONTEXT))

    def _convert_environment(self, node: Node, name: str) -> str:
        if name == "verbatim":
            return format_code_block(node.nodeargd.verbatim_text)
        if MATH_ENVIRONMENT_PATTERN.fullmatch(name):
            tex = re.sub(r"\\label\{[^{}]*\}|\\nonumber", "", _get_source(node.nodelist))
            if "&" in tex or "\\\\" in tex:
                tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"
            return format_block_formula(tex)
        if name in BULLET_BY_ENVIRONMENT:
            return "\n".join(self._convert_list_items(node.nodelist, BULLET_BY_ENVIRONMENT[name]))
        if name in ("tabular", "tabularx", "longtable"):
            rows = [self._convert_row(row) for _macro, row in _split_at_macro(node.nodelist, "\\")]
            return format_table([row for row in rows if "".join(row).strip()])
        if name in ("tikzpicture", "picture"):
            self.unsupported_names.add(rf"\begin{{{name}}}")
            return ""
        text = self.convert(node.nodelist).strip()
        if name in ("quote", "quotation"):
            return format_block_quote(text)
        return f"## {name}\n\n{text}" if name in SECTION_ENVIRONMENTS else text

    def _convert_list_items(self, nodes: list[Node], bullet: str) -> Iterator[str]:
        for item, body in _split_at_macro(nodes, "item")[1:]:
            label = wrap_paragraphs(self.convert(_get_arguments(item)), "**", "** ")
            text = normalize_blank_lines(label + self.convert(body).strip())
            yield bullet + indent(text, " " * len(bullet)).lstrip()

    def _convert_row(self, row: list[Node]) -> list[str]:
        """Return the Markdown of each cell in the table row `row`.

        Markdown has no column spans, so a spanning cell is followed by empty cells.
        """
        cells: list[list[Node]] = [[]]
        column_span = 1
        for node in row:
            if isinstance(node, LatexSpecialsNode) and node.specials_chars == "&":
                cells += [[] for _column in range(column_span)]
                column_span = 1
            else:
                cells[-1].append(node)
                if _is_macro(node, "multicolumn"):
                    declared_span = int(_get_source(_get_arguments(node)[0].nodelist))
                    column_span = min(declared_span, MAX_COLUMN_SPAN)
        return list(map(self.convert, cells))


def _is_macro(node: Node, *names: str) -> bool:
    return isinstance(node, LatexMacroNode) and node.macroname in names


def _get_arguments(node: Node) -> list[Node]:
    return list(filter(None, node.nodeargd.argnlist)) if node.nodeargd else []


def _get_source(nodes: list[Node]) -> str:
    return "".join(node.latex_verbatim() for node in nodes).strip()


def _split_at_macro(nodes: list[Node], name: str) -> list[tuple[Node, list[Node]]]:
    """Return each `name` macro with the nodes that follow it. The first part's macro is None."""
    parts: list[tuple[Node, list[Node]]] = [(None, [])]
    for node in nodes:
        if _is_macro(node, name):
            parts.append((node, []))
        else:
            parts[-1][1].append(node)
    return parts
