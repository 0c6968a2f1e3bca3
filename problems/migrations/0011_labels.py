import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import problems.models.evaluation


class Migration(migrations.Migration):
    dependencies = [
        ("problems", "0010_quick_lists"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="allowedimage",
            options={
                "ordering": ("kind", "image"),
                "verbose_name": "allowed image",
                "verbose_name_plural": "allowed images",
            },
        ),
        migrations.AlterModelOptions(
            name="evaluation",
            options={"verbose_name": "evaluation", "verbose_name_plural": "evaluations"},
        ),
        migrations.AlterModelOptions(
            name="picture",
            options={"verbose_name": "picture", "verbose_name_plural": "pictures"},
        ),
        migrations.AlterModelOptions(
            name="problem",
            options={
                "ordering": ("type", "number"),
                "verbose_name": "problem",
                "verbose_name_plural": "problems",
            },
        ),
        migrations.AlterModelOptions(
            name="problemversion",
            options={"verbose_name": "problem version", "verbose_name_plural": "problem versions"},
        ),
        migrations.AlterModelOptions(
            name="tag",
            options={"ordering": ("name",), "verbose_name": "tag", "verbose_name_plural": "tags"},
        ),
        migrations.AlterField(
            model_name="allowedimage",
            name="description",
            field=models.CharField(blank=True, max_length=255, verbose_name="description"),
        ),
        migrations.AlterField(
            model_name="allowedimage",
            name="image",
            field=models.CharField(max_length=255, verbose_name="image"),
        ),
        migrations.AlterField(
            model_name="allowedimage",
            name="kind",
            field=models.CharField(
                choices=[("evaluator", "Evaluator"), ("solution", "Solution")],
                max_length=10,
                verbose_name="kind",
            ),
        ),
        migrations.AlterField(
            model_name="allowedimage",
            name="mode",
            field=models.CharField(
                choices=[("exact", "Exactly this name and tag"), ("all_versions", "Any tag")],
                default="all_versions",
                max_length=12,
                verbose_name="mode",
            ),
        ),
        migrations.AlterField(
            model_name="evaluation",
            name="command",
            field=models.CharField(
                default="python3 /workspace/evaluate.py",
                max_length=1000,
                validators=[problems.models.evaluation.validate_command],
                verbose_name="command",
            ),
        ),
        migrations.AlterField(
            model_name="evaluation",
            name="evaluator_image",
            field=models.CharField(max_length=255, verbose_name="evaluator image"),
        ),
        migrations.AlterField(
            model_name="evaluation",
            name="full_score",
            field=models.PositiveIntegerField(
                default=100,
                help_text="What a perfect run scores.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100),
                ],
                verbose_name="full score",
            ),
        ),
        migrations.AlterField(
            model_name="evaluation",
            name="solution_image",
            field=models.CharField(max_length=255, verbose_name="solution image"),
        ),
        migrations.AlterField(
            model_name="evaluation",
            name="submission_mode",
            field=models.CharField(
                choices=[
                    ("code", "Code typed in the editor"),
                    ("artifact", "A zip with submission.py"),
                ],
                default="code",
                max_length=10,
                verbose_name="submission mode",
            ),
        ),
        migrations.AlterField(
            model_name="evaluation",
            name="template",
            field=models.TextField(
                blank=True,
                help_text="What the student's editor starts with.",
                max_length=262144,
                verbose_name="template",
            ),
        ),
        migrations.AlterField(
            model_name="llmsettings",
            name="model",
            field=models.CharField(blank=True, max_length=200, verbose_name="model"),
        ),
        migrations.AlterField(
            model_name="problem",
            name="comparison",
            field=models.CharField(
                choices=[
                    ("tokens", "Forgive spacing and line breaks"),
                    ("lines", "Forgive spacing, but line breaks must match"),
                    ("strict", "Strict: every byte must match"),
                ],
                default="tokens",
                max_length=10,
                verbose_name="comparison",
            ),
        ),
        migrations.AlterField(
            model_name="problem",
            name="difficulty",
            field=models.CharField(
                choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")],
                default="medium",
                max_length=6,
                verbose_name="difficulty",
            ),
        ),
        migrations.AlterField(
            model_name="problem",
            name="kind",
            field=models.CharField(
                choices=[
                    ("classic", "Input and output"),
                    ("bundle", "Evaluated by a script"),
                    ("paper", "Objective paper"),
                    ("remote", "Judged on another site"),
                ],
                default="classic",
                editable=False,
                max_length=10,
                verbose_name="kind",
            ),
        ),
        migrations.AlterField(
            model_name="problem",
            name="number",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="Leave empty for the next one.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(999999999),
                ],
                verbose_name="number",
            ),
        ),
        migrations.AlterField(
            model_name="problem",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="problems",
                to=settings.AUTH_USER_MODEL,
                verbose_name="owner",
            ),
        ),
        migrations.AlterField(
            model_name="problem",
            name="statement",
            field=models.TextField(
                blank=True,
                help_text="Markdown, with tables, fenced code and $maths$.",
                max_length=100000,
                verbose_name="statement",
            ),
        ),
        migrations.AlterField(
            model_name="problem",
            name="tags",
            field=models.ManyToManyField(
                blank=True, related_name="problems", to="problems.tag", verbose_name="tags"
            ),
        ),
        migrations.AlterField(
            model_name="problem",
            name="title",
            field=models.CharField(max_length=200, verbose_name="title"),
        ),
        migrations.AlterField(
            model_name="problem",
            name="type",
            field=models.CharField(
                choices=[("P", "P (official)"), ("U", "U (a user's own)")],
                default="U",
                max_length=1,
                verbose_name="type",
            ),
        ),
        migrations.AlterField(
            model_name="problem",
            name="visibility",
            field=models.CharField(
                choices=[("private", "Private"), ("public", "Public")],
                default="private",
                max_length=7,
                verbose_name="visibility",
            ),
        ),
        migrations.AlterField(
            model_name="tag",
            name="kind",
            field=models.CharField(
                choices=[
                    ("problem", "Topic (always shown)"),
                    ("algorithm", "Algorithm (shown once solved)"),
                ],
                default="problem",
                max_length=10,
                verbose_name="kind",
            ),
        ),
        migrations.AlterField(
            model_name="tag",
            name="name",
            field=models.CharField(max_length=60, unique=True, verbose_name="name"),
        ),
    ]
