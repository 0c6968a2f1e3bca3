from typing import Any

import django_filters


class LazyFilterSet(django_filters.FilterSet):  # type: ignore[misc]
    """Initializes only the filters present in `data`. Copying all takes as long as a query."""

    base_filters: dict[str, Any]

    def __init__(self, data: Any = None, *args: Any, **options: Any) -> None:
        if data is not None:
            self.base_filters = {
                name: filter_ for name, filter_ in self.base_filters.items() if data.get(name)
            }
        super().__init__(data, *args, **options)
