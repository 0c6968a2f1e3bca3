from django.urls import reverse


def build_url(route_name, instance, *arguments):
    """Reverse a route whose first argument is `instance.uuid`."""
    return reverse(route_name, args=[instance.uuid, *arguments])


def get_html(client, path):
    response = client.get(path, follow=True)
    assert response.status_code == 200
    return response.content.decode()


def post_and_get_messages(client, path, data):
    return " ".join(map(str, client.post(path, data, follow=True).context["messages"]))
