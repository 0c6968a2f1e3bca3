"""Limits the total parsing work for all the problems of one upload."""

from dataclasses import dataclass

from common.diagnostics import PackageError
from common.i18n import gettext as _
from problems.packages import limits


@dataclass
class ParsingBudget:
    """The amounts consumed so far. The methods raise `PackageError` when one exceeds its limit."""

    yaml_bytes: int = 0
    yaml_values: int = 0
    xml_bytes: int = 0
    substituted_bytes: int = 0  # Kattis files after constant substitution; its reader checks this
    statement_chars: int = 0

    def consume_statement_chars(self, char_count: int) -> None:
        self.statement_chars += char_count
        if self.statement_chars > limits.MAX_UPLOAD_STATEMENT_CHARS:
            message = _(
                "The upload's statements have more than %(limit)s characters. "
                "Upload fewer problems at once.",
                limit=f"{limits.MAX_UPLOAD_STATEMENT_CHARS:,}",
            )
            raise PackageError.from_message(message)

    def consume(self, *, yaml_bytes: int = 0, yaml_values: int = 0, xml_bytes: int = 0) -> None:
        self.yaml_bytes += yaml_bytes
        self.yaml_values += yaml_values
        self.xml_bytes += xml_bytes
        if (
            self.yaml_bytes > limits.MAX_UPLOAD_YAML_BYTES
            or self.yaml_values > limits.MAX_UPLOAD_YAML_VALUES
            or self.xml_bytes > limits.MAX_UPLOAD_XML_BYTES
        ):
            message = _(
                "The upload's manifests exceed a total of %(yaml)s of YAML, %(values)s YAML "
                "values or %(xml)s of XML. Upload fewer problems at once.",
                yaml=limits.format_size(limits.MAX_UPLOAD_YAML_BYTES),
                values=f"{limits.MAX_UPLOAD_YAML_VALUES:,}",
                xml=limits.format_size(limits.MAX_UPLOAD_XML_BYTES),
            )
            raise PackageError.from_message(message)
