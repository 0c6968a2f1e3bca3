import pytest

from common.markdown.rendering import render_markdown


@pytest.mark.parametrize(
    ("size", "attributes"),
    [
        ("=300x", ' width="300"'),
        ("=x20", ' height="20"'),
        ("=50%x", ' width="50%"'),
        ("=300", ' width="300"'),
        ("=30x20", ' height="20" width="30"'),
        ('"Grid" =30x', ' title="Grid" width="30"'),
        ('=30x "Grid"', ' title="Grid" width="30"'),
    ],
)
def test_render_markdown_reads_image_size(size, attributes):
    html = render_markdown(f"![grid](grid.png?a=1x {size})")
    tag = html.removeprefix("<p><img ").removesuffix("></p>")
    assert set(tag.split()) == {'alt="grid"', 'src="grid.png?a=1x"', *attributes.split()}
