import io
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from common.bounded_json import JsonTooLargeError, check_value_count


class BoundedJsonParser(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read()
        # JSON is UTF-8. A client's `charset` could name a codec that hides values from the count.
        context = {**(parser_context or {}), "encoding": settings.DEFAULT_CHARSET}
        try:
            check_value_count(body.decode(errors="replace"))
        except JsonTooLargeError as error:
            message = _("The request has more than %(limit)s JSON values.")
            raise ParseError(message % {"limit": f"{error.max_values:,}"}) from error
        return super().parse(io.BytesIO(body), media_type, context)
