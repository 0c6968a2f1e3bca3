from django.http import FileResponse

from neuro_oj import asgi
from neuro_oj.server.application import FILE_BLOCK_BYTES, LargeBlockWSGIHandler, SiteApplication


def test_asgi_module_exposes_site_application():
    assert isinstance(asgi.application, SiteApplication)


def test_wsgi_handler_streams_files_in_large_blocks(rf, tmp_path):
    (path := tmp_path / "file").write_bytes(bytes(FILE_BLOCK_BYTES + 1))
    handler = LargeBlockWSGIHandler()
    with path.open("rb") as file:
        handler._middleware_chain = lambda request: FileResponse(file)
        assert list(map(len, handler.get_response(rf.get("/")))) == [FILE_BLOCK_BYTES, 1]
