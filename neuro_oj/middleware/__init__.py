"""Site-wide Django middleware. The ASGI layers outside Django are in `neuro_oj.server`."""
