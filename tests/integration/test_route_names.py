"""Every route that the code lists as a string exists, so renaming one cannot disable a rule."""

import pytest
from django.urls import ResolverMatch, URLResolver, get_resolver

from contests.middleware import AUTHENTICATION_ROUTES, EXAM_ACTIVITY_ROUTES, POLICY_FILTERED_ROUTES
from neuro_oj import body_limits
from operations.middleware.audit import UNAUDITED_ROUTES


def iter_route_matches(resolver, prefix="", namespaces=()):
    for pattern in resolver.url_patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from iter_route_matches(pattern, route, (*namespaces, pattern.namespace))
        else:
            yield ResolverMatch(
                pattern.callback, (), {}, pattern.name, namespaces=namespaces, route=route
            )


@pytest.fixture(scope="module")
def route_matches():
    return list(iter_route_matches(get_resolver()))


def test_exam_middleware_lists_existing_routes(route_matches):
    listed_names = AUTHENTICATION_ROUTES | EXAM_ACTIVITY_ROUTES | POLICY_FILTERED_ROUTES
    assert listed_names - {match.view_name for match in route_matches} == set()


def test_exam_routes_have_uuid_parameter(route_matches):
    """The middleware compares `kwargs["uuid"]` with the exam's."""
    routes = [match.route for match in route_matches if match.view_name in EXAM_ACTIVITY_ROUTES]
    assert [route for route in routes if "<uuid:uuid>" not in route] == []


def test_audit_log_lists_existing_routes(route_matches):
    existing_keys = {key for match in route_matches for key in (match.view_name, match.route)}
    assert UNAUDITED_ROUTES - existing_keys == set()


def test_body_limits_list_existing_routes(route_matches):
    listed_keys = body_limits.UPLOAD_ROUTES.keys() | body_limits.TEXT_ROUTES
    assert listed_keys - set(map(body_limits.get_route_key, route_matches)) == set()
