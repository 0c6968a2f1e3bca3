"""Shared parts of the REST API: the response envelope, pagination, errors and parsers."""
