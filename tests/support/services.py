import atexit
import functools

from bench.services import Services


@functools.cache
def get_services():
    """Start PostgreSQL, Redis and S3 on the first call. They run until this process exits."""
    services = Services(durable=False).__enter__()
    atexit.register(services.__exit__)
    return services
