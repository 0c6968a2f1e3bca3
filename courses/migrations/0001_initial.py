"""Adopt the tables that the contests app created and renamed."""

import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0011_standard_names"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.CreateModel(
                    name="Course",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                        ("name", models.CharField(max_length=120, verbose_name="name")),
                        (
                            "join_code",
                            models.CharField(blank=True, max_length=12, null=True, unique=True),
                        ),
                        (
                            "is_archived",
                            models.BooleanField(
                                default=False,
                                help_text="The marks are kept, but nobody can join.",
                                verbose_name="archived",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(auto_now_add=True, verbose_name="created at"),
                        ),
                    ],
                    options={
                        "verbose_name": "class",
                        "verbose_name_plural": "classes",
                        "ordering": ("is_archived", "-pk"),
                    },
                ),
                migrations.CreateModel(
                    name="Enrollment",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "role",
                            models.CharField(
                                choices=[
                                    ("teacher", "Teacher"),
                                    ("assistant", "Assistant"),
                                    ("student", "Student"),
                                ],
                                default="student",
                                max_length=10,
                            ),
                        ),
                        ("name", models.CharField(blank=True, max_length=150)),
                        (
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="memberships",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "course",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="members",
                                to="courses.course",
                            ),
                        ),
                        (
                            "student_number",
                            models.CharField(
                                blank=True, max_length=60, verbose_name="student number"
                            ),
                        ),
                        ("allows_password_reset", models.BooleanField(default=False)),
                    ],
                    options={
                        "ordering": ("number", "name", "pk"),
                        "constraints": [
                            models.UniqueConstraint(fields=("user", "course"), name="one_member")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Invitation",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "role",
                            models.CharField(
                                choices=[
                                    ("teacher", "Teacher"),
                                    ("assistant", "Assistant"),
                                    ("student", "Student"),
                                ],
                                default="student",
                                max_length=10,
                            ),
                        ),
                        ("name", models.CharField(blank=True, max_length=150)),
                        (
                            "author",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="invitations",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "course",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="invitations",
                                to="courses.course",
                            ),
                        ),
                        ("student_number", models.CharField(blank=True, max_length=60)),
                    ],
                    options={
                        "ordering": ("number", "name", "pk"),
                        "constraints": [
                            models.UniqueConstraint(fields=("user", "course"), name="invited_once")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ProvisionedAccount",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "teacher",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "user",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "undelivered_password",
                            models.CharField(blank=True, default="", max_length=128),
                        ),
                    ],
                ),
            ],
        ),
    ]
