from datetime import datetime

from django.utils import timezone

from tests.support.pages import build_url


def format_datetime_input(value):
    return f"{timezone.localtime(value):%Y-%m-%dT%H:%M}"


def get_settings_form_data(client, activity):
    """Return the data that a browser would post from the unchanged settings page."""
    form_data = {}
    for field in client.get(build_url("activity-settings", activity)).context["form"]:
        value = field.value()
        if isinstance(value, datetime):
            form_data[field.name] = form_data[field.html_initial_name] = f"{value:%Y-%m-%dT%H:%M}"
        elif value is not None and value is not False:
            form_data[field.name] = value
    return form_data


def post_settings(client, activity, form=None, **changes):
    form = form or get_settings_form_data(client, activity)
    response = client.post(build_url("activity-settings", activity), form | changes)
    assert response.status_code == 302, response.context["form"].errors
    activity.refresh_from_db()
