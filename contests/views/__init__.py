"""Pages of activities. A view under `activity_view` takes a context in place of the request."""
