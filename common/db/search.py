"""Search that ignores case, accents and character width, with the same results on any database."""

import re
import unicodedata
from typing import Any

from django.db import models
from django.db.models import Q

MAX_QUERY_CHARS = 200
MAX_KEY_CHARS = 600  # at four bytes each, the capacity of a PostgreSQL index entry
# Not every combining mark: in kana, Thai and Devanagari they distinguish words.
ACCENTS_AND_INVISIBLES = re.compile("[\0\u00ad\u0300-\u036f\u200b-\u200d\ufe00-\ufe0f\ufeff]")
# Letters that have no Unicode decomposition. The eth is often typed for the Vietnamese đ.
STROKED_LETTERS = str.maketrans("đðłø", "ddlo")


def normalize_search_text(text: str) -> str:
    """`Đường đi` becomes `duong di`, and full-width characters become ASCII."""
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    unaccented = ACCENTS_AND_INVISIBLES.sub("", decomposed).translate(STROKED_LETTERS)
    return unicodedata.normalize("NFC", unaccented)


def build_search_filter(query: str) -> Q:
    """Match each word of `query` as a substring of `search_key`, since Chinese has no spaces."""
    words = normalize_search_text(query[:MAX_QUERY_CHARS]).split()
    return Q(*(Q(search_key__contains=word) for word in words))


class SearchKeyField(models.TextField[str, str]):
    """Normalized text of `source_fields`, set by `save` and `bulk_create` but not `update`."""

    def __init__(self, *source_fields: str) -> None:
        self.source_fields = source_fields
        super().__init__(editable=False, blank=True, default="")

    def deconstruct(self) -> Any:
        name, path, *_ = super().deconstruct()
        return name, path, self.source_fields, {}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        text = " ".join(getattr(model_instance, name) for name in self.source_fields)
        search_key = normalize_search_text(text)[:MAX_KEY_CHARS]
        setattr(model_instance, self.attname, search_key)
        return search_key


class SearchableModel(models.Model):
    """Adds `search_key` to `update_fields` when that includes one of its source fields."""

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        key_field = self._meta.get_field("search_key")
        update_fields = set(options.get("update_fields") or ())
        if isinstance(key_field, SearchKeyField) and update_fields & set(key_field.source_fields):
            options["update_fields"] = update_fields | {key_field.name}
        super().save(**options)
