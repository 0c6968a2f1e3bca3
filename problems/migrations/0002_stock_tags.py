from typing import Any

from django.db import migrations

# The Chinese names are those that Neuro OJ bundles refer to.
STOCK_TAGS = {
    "problem": ["Beginner", "LMCC 样例题", "入门"],
    "algorithm": [
        *("Dynamic programming", "Graphs", "Prefix sums"),
        *("模拟", "滑动窗口", "前缀和", "图论", "DP", "数据结构", "树"),
    ],
}


def add_stock_tags(apps: Any, schema_editor: Any) -> None:
    for kind, names in STOCK_TAGS.items():
        for name in names:
            apps.get_model("problems", "Tag").objects.get_or_create(name=name, kind=kind)


class Migration(migrations.Migration):
    dependencies = [("problems", "0001_initial")]
    operations = [migrations.RunPython(add_stock_tags, migrations.RunPython.noop)]
