"""The API's URLconf and exception handler, and the routes that combine several apps."""
