import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0006_quick_lists"),
        ("problems", "0011_labels"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="judgehost",
            options={
                "ordering": ("name", "pid"),
                "verbose_name": "worker",
                "verbose_name_plural": "workers",
            },
        ),
        migrations.AlterModelOptions(
            name="judgement",
            options={"verbose_name": "judgement", "verbose_name_plural": "judgements"},
        ),
        migrations.AlterModelOptions(
            name="llmcall",
            options={"verbose_name": "LLM call", "verbose_name_plural": "LLM calls"},
        ),
        migrations.AlterModelOptions(
            name="rejudge",
            options={
                "ordering": ("-id",),
                "verbose_name": "rejudge",
                "verbose_name_plural": "rejudges",
            },
        ),
        migrations.AlterModelOptions(
            name="submission",
            options={
                "ordering": ("-id",),
                "verbose_name": "submission",
                "verbose_name_plural": "submissions",
            },
        ),
        migrations.AlterField(
            model_name="judgehost",
            name="ailment",
            field=models.TextField(blank=True, verbose_name="ailment"),
        ),
        migrations.AlterField(
            model_name="judgehost",
            name="busy_slots",
            field=models.PositiveIntegerField(default=0, verbose_name="busy slots"),
        ),
        migrations.AlterField(
            model_name="judgehost",
            name="images",
            field=models.JSONField(default=list, verbose_name="images"),
        ),
        migrations.AlterField(
            model_name="judgehost",
            name="languages",
            field=models.JSONField(verbose_name="languages"),
        ),
        migrations.AlterField(
            model_name="judgehost",
            name="sandbox",
            field=models.CharField(max_length=20, verbose_name="sandbox"),
        ),
        migrations.AlterField(
            model_name="judgehost",
            name="seen_at",
            field=models.DateTimeField(verbose_name="seen at"),
        ),
        migrations.AlterField(
            model_name="judgehost",
            name="slots",
            field=models.PositiveIntegerField(default=1, verbose_name="slots"),
        ),
        migrations.AlterField(
            model_name="llmcall",
            name="completion_tokens",
            field=models.PositiveIntegerField(verbose_name="completion tokens"),
        ),
        migrations.AlterField(
            model_name="llmcall",
            name="created_at",
            field=models.DateTimeField(
                default=django.utils.timezone.now, verbose_name="created at"
            ),
        ),
        migrations.AlterField(
            model_name="llmcall",
            name="model",
            field=models.CharField(max_length=200, verbose_name="model"),
        ),
        migrations.AlterField(
            model_name="llmcall",
            name="prompt_tokens",
            field=models.PositiveIntegerField(verbose_name="prompt tokens"),
        ),
        migrations.AlterField(
            model_name="llmcall",
            name="submission",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="judging.submission",
                verbose_name="submission",
            ),
        ),
        migrations.AlterField(
            model_name="llmcall",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="user",
            ),
        ),
        migrations.AlterField(
            model_name="rejudge",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="author",
            ),
        ),
        migrations.AlterField(
            model_name="rejudge",
            name="created_at",
            field=models.DateTimeField(auto_now_add=True, verbose_name="created at"),
        ),
        migrations.AlterField(
            model_name="rejudge",
            name="state",
            field=models.CharField(
                choices=[("open", "Open"), ("applied", "Applied"), ("cancelled", "Cancelled")],
                default="open",
                max_length=10,
                verbose_name="state",
            ),
        ),
        migrations.AlterField(
            model_name="rejudge",
            name="subject",
            field=models.CharField(max_length=300, verbose_name="subject"),
        ),
        migrations.AlterField(
            model_name="submission",
            name="created_at",
            field=models.DateTimeField(
                default=django.utils.timezone.now, verbose_name="created at"
            ),
        ),
        migrations.AlterField(
            model_name="submission",
            name="language",
            field=models.CharField(max_length=20, verbose_name="language"),
        ),
        migrations.AlterField(
            model_name="submission",
            name="problem",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="submissions",
                to="problems.problem",
                verbose_name="problem",
            ),
        ),
        migrations.AlterField(
            model_name="submission",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="submissions",
                to=settings.AUTH_USER_MODEL,
                verbose_name="user",
            ),
        ),
        migrations.AddIndex(
            model_name="llmcall",
            index=models.Index(fields=["created_at"], name="judging_llm_created_7e96d2_idx"),
        ),
    ]
