"""Helpers for tests of the problem and tag routes."""

import io
import zipfile

from django.conf import settings
from django.test import Client

from problems.models import Tag


def call_api(user, method, path, body=None):
    """Send a JSON request to `/api/v1/<path>` as `user`, or anonymously if `user` is None."""
    client = Client()
    if user:
        client.force_login(user)
    return getattr(client, method)(f"/api/v1/{path}", body or {}, "application/json")


def get_tag_id(name):
    return str(Tag.objects.get(name=name).pk)


def read_zip_response(response):
    archive = zipfile.ZipFile(io.BytesIO(response.getvalue()))
    return {name: archive.read(name) for name in archive.namelist()}


def list_pack_files():
    return set(settings.MEDIA_ROOT.glob("packages/*"))
