import pytest

from problems.models import LlmSettings

SAVED_KEY = "saved-api-key"


@pytest.mark.parametrize(
    ("changes", "expected_key"),
    [({}, SAVED_KEY), ({"base_url": "http://127.0.0.1:2/v1"}, ""), ({"new_key": "k"}, "k")],
)
def test_save_keeps_api_key_unless_url_or_key_changes(make_client, admin, changes, expected_key):
    llm_settings = LlmSettings.objects.create(
        pk=1, base_url="http://127.0.0.1:1/v1", model="tiny", api_key=SAVED_KEY
    )
    form = {
        name: value
        for name, value in vars(llm_settings).items()
        if not name.startswith("_") and "api_key" not in name
    }
    response = make_client(admin).post("/admin/problems/llmsettings/", form | changes)
    assert response.status_code == 302
    assert LlmSettings.load().api_key == expected_key
