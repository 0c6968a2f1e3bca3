"""The ASGI layers around Django, and the uvicorn runner."""
