"""Rewrites the HTML and escapes of stored questions, which would now be shown as typed."""

import html
import re
from typing import Any

from django.db import migrations
from markdownify import MarkdownConverter

# The grammar at the time of this migration.
FENCED_CODE = re.compile(
    r"^ *+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n(?s:.*?)^ *+(?P=fence)[`~]*+ *+$", re.MULTILINE
)
EMPHASIS = re.compile(
    r"""(?<![A-Za-z0-9_*~)\]\\])(\*{2,3}|~~)(?![\s,.;)/])([^*~\n]++)(?<![\s,(/])\1(?![A-Za-z0-9_*(])
      | (?<![^\s(\u201c])(\*)([^\W_](?:[^\W_]|[ ,'-])*+)(?<![ ,])\*(?![^\s.,;:?!)\u201d])""",
    re.VERBOSE,
)
LINE_BREAK = r"\n(?![ ]*\n)"
TEXT_WITH_FORMULA = r"\\(?:text|mbox)\{[^{}\n\x02]*+\}"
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

# The tags of such a question are its subject, not its formatting.
MARKUP_TOPIC = re.compile(r"(?<![a-z])(?:x?html|xml|css|tags?|thẻ)(?![a-z])|标签|標籤", re.I)
MARKUP = re.compile(
    rf"""(?P<code_block>{FENCED_CODE.pattern.replace(" ", "[ ]")}|(?:\A|\n\n)(?:[ ]{{4}}.*+\n?)++)
    | (?P<element>
        <(?P<tag>su[bp]|[abipsu]|strong|em|del|code|pre|span|font|div|table|[ou]l)(?:\s[^<>]*+)?>
        (?s:.*?)</(?P=tag)>
        | <img\s[^<>]*?src=[^<>]++>)
    | (?P<line_break>(?<=\S)<br[ ]?/?>\n?(?=\S))
    | (?P<entity>&(?:[a-z]{{2,8}}|\#[0-9]{{2,6}});)
    | (?P<asterisks>(?:\\\*)++[\w ]++(?:\\\*)++(?!\w))
    | \\(?P<escaped>[*<>\#~])
    | (?s:{CODE_OR_FORMULA.pattern})""",
    re.VERBOSE | re.MULTILINE,
)


class QuestionConverter(MarkdownConverter):
    def convert_sup(self, el: Any, text: str, parent_tags: Any) -> str:
        return build_formula("{}^", text)

    def convert_sub(self, el: Any, text: str, parent_tags: Any) -> str:
        return build_formula("{}_", text)

    def convert_u(self, el: Any, text: str, parent_tags: Any) -> str:
        return build_formula(r"\underline", text)


def build_formula(command: str, text: str) -> str:
    escaped_text = re.sub(r"[#$%&_{}]", r"\\\g<0>", text)
    return rf"\({command}{{\text{{{escaped_text}}}}}\)"


def convert_match(match: re.Match[str]) -> str:
    if match["element"]:
        converter = QuestionConverter(
            escape_asterisks=False,
            escape_underscores=False,
            table_infer_header=True,
            strip_document=None,
        )
        return str(converter.convert(match[0]))
    if match["entity"]:
        return html.unescape(match[0])
    if match["asterisks"]:
        literal = match[0].replace("\\", "")
        # Without its escapes, the text could become emphasis.
        return f"`{literal}`" if EMPHASIS.fullmatch(literal) else literal
    return "\n" if match["line_break"] else match["escaped"] or match[0]


def convert_text(text: str) -> str:
    converted = MARKUP.sub(convert_match, text)
    return text if converted == text else converted.strip("\n") or text


def convert_questions(apps: Any, schema_editor: object) -> None:
    questions = apps.get_model("objective", "Question").objects
    for stored in questions.values("pk", "prompt", "explanation", "options").iterator():
        if MARKUP_TOPIC.search(re.sub(r"<[^<>]*+>", "", stored["prompt"])):
            continue
        fields = {name: convert_text(stored[name]) for name in ("prompt", "explanation")}
        options = [option | {"text": convert_text(option["text"])} for option in stored["options"]]
        if stored | fields | {"options": options} != stored:
            questions.filter(pk=stored["pk"]).update(**fields, options=options)


class Migration(migrations.Migration):
    dependencies = [("objective", "0006_render_code_as_typed")]

    operations = [migrations.RunPython(convert_questions, migrations.RunPython.noop)]
