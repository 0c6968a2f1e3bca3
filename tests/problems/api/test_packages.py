import json

from problems.models import Problem
from tests.factories.bundles import build_bundle_zip
from tests.support.problem_api import call_api, read_zip_response


def test_delete_package_keeps_stored_file(admin, make_bundle, django_capture_on_commit_callbacks):
    file = make_bundle().packs.get().file
    with django_capture_on_commit_callbacks(execute=True):
        body = call_api(admin, "delete", "problems/U1/support-package").json()
    assert body == {"data": {"support_package_storage_url": None}}
    assert file.storage.exists(file.name)
    assert call_api(admin, "get", "problems/U1/support-package").status_code == 404


def test_export_omits_number_for_setter(setter, make_bundle):
    make_bundle(build_bundle_zip())
    Problem.objects.update(owner=setter)
    files = read_zip_response(call_api(setter, "get", "problems/U1/export"))
    assert "number" not in json.loads(files["problem.json"])
