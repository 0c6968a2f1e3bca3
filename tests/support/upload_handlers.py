"""Fails any test that uploads a file to a route without a declared body limit."""

import pytest
from django.core.files.uploadhandler import FileUploadHandler

from neuro_oj.body_limits import UPLOAD_ROUTES, get_route_key


class DeclaredRouteCheck(FileUploadHandler):
    def new_file(self, *args, **kwargs):
        match = self.request.resolver_match
        if match and get_route_key(match) not in UPLOAD_ROUTES:
            pytest.fail(f"Add {get_route_key(match)!r} to neuro_oj.body_limits.UPLOAD_ROUTES.")

    def receive_data_chunk(self, raw_data, start):
        return raw_data

    def file_complete(self, file_size):
        return None
