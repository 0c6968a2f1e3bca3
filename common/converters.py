from django.urls.converters import IntConverter


class PrimaryKeyConverter(IntConverter):
    """A URL converter for primary keys, written in a route as `<row:pk>`."""

    regex = "[0-9]{1,18}"  # more digits could overflow a 64-bit integer
