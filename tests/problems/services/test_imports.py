import io
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from bs4 import BeautifulSoup
from django.db import connection

from common.markdown.rendering import render_markdown
from problems.models import Problem
from problems.services.imports import import_bundle, import_package
from tests.factories.bundles import build_bundle_zip
from tests.factories.external_packages import load_format_example
from tests.factories.packages import make_zip
from tests.factories.statement_images import build_image

THREAD_COUNT = 6


def import_files(files, user):
    return import_package(io.BytesIO(make_zip(files)), user=user, name="a.zip")


def test_import_package_skips_unreadable_image(setter):
    example_files = load_format_example("hydro")
    files = {name: content for name, content in example_files.items() if not name.endswith(".md")}
    manifest_name = next(name for name in files if name.endswith("problem.yaml"))
    root = manifest_name.removesuffix("problem.yaml")
    files |= {
        f"{root}problem.md": b"![bad](file://bad.png) and ![good](file://good.png)",
        f"{root}additional_file/bad.png": b"junk",
        f"{root}additional_file/good.png": build_image(),
    }
    result = import_files(files, setter)
    assert "bad.png. This is not a readable PNG" in " ".join(result.warnings)
    url = result.problem.statement_images.get().get_absolute_url()
    assert result.problem.statement.strip() == f"and ![good]({url})"


@pytest.mark.parametrize(
    "statement",
    [
        '<h2>Task</h2><p><img src="file://a b.png"><img src="file://bad.png"></p>',
        "<table><tr><td><IMG width=50 SRC=file://a%20b.png></td></tr></table>",
        "<center>\n\n![field](file://a%20b.png)\n\n</center>",
        "Text <img alt='field' src='file://a b.png' />",
    ],
)
def test_import_package_links_image_in_html_statement(setter, statement):
    files = load_format_example("hydro/1") | {"problem_zh.md": statement}
    files |= {"additional_file/a b.png": build_image(), "additional_file/bad.png": b"junk"}
    problem = import_files(files, setter).problem
    images = BeautifulSoup(render_markdown(problem.statement), "html.parser").find_all("img")
    assert [image["src"] for image in images] == [problem.statement_images.get().get_absolute_url()]


@pytest.mark.django_db(transaction=True, serialized_rollback=True)
def test_concurrent_bundle_imports_leave_one_consistent_problem(admin):
    barrier = threading.Barrier(THREAD_COUNT)

    def run_import(index):
        content = build_bundle_zip({"number": 7, "title": str(index)}, {"index": str(index)})
        barrier.wait()
        import_bundle(io.BytesIO(content), user=admin)
        connection.close()

    with ThreadPoolExecutor(THREAD_COUNT) as pool:
        list(pool.map(run_import, range(THREAD_COUNT)))
    problem = Problem.objects.get()
    with problem.version.packs.get().file.open() as pack_file:
        assert zipfile.ZipFile(pack_file).read("index").decode() == problem.title
