import re
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given
from hypothesis import strategies as st

from common.markdown.rendering import render_markdown

FRAGMENTS = [*"$`*_|\\[]()<>{}\n x", "$x$", "$$", "```\n", "- ", "> ", "    ", "|-|\n", "<div>"]


def test_render_markdown_highlights_code_with_classes():
    assert '<span class="hl-kt">int</span>' in render_markdown("```C++\nint x;\n```")


def test_render_markdown_is_thread_safe():
    texts = [f"$x_{{{n}}}$ [a][]\n\n[a]: /{n}\n\n```c\nint a{n};\n```" for n in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(render_markdown, texts)) == [render_markdown(text) for text in texts]


@given(st.lists(st.sampled_from([*FRAGMENTS, "<script>", "<math>", "<code>"]), max_size=20))
def test_render_markdown_outputs_no_script_or_marker_for_any_text(fragments):
    assert not re.search("<script|[\x02\x03]", render_markdown("".join(fragments)))
