"""Log formatters. Records that are written during a request include its request ID."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime

current_request_id: ContextVar[str] = ContextVar("request_id", default="")


class PlainFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        request_id = current_request_id.get()
        source = f"{record.name} [{request_id}]" if request_id else record.name
        # Continuation lines are indented, so that user input cannot forge a log record.
        message = "\n  ".join(record.message.splitlines())
        return f"{self.formatTime(record)} {record.levelname} {source}: {message}"


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            "request_id": current_request_id.get(),
            "exception": record.exc_info and self.formatException(record.exc_info),
        }
        return json.dumps({name: value for name, value in fields.items() if value})
