from django.core.management import call_command


def test_openapi_schema_is_valid(db, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")


def test_schema_route_lists_api_paths(db, client):
    paths = client.get("/api/v1/schema?format=json").json()["paths"]
    assert paths.keys() >= {"/api/v1/problems/import", "/api/v1/submissions/{id}/status"}
