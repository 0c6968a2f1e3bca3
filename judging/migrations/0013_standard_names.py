"""Rename models and fields. The database updates its indexes and constraints by itself."""

from django.db import migrations, models

from common.db.migration_operations import BatchOperations


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0010_rebuild_boolean_indexes"),
        ("hacks", "0002_canonical_fingerprints"),
        ("judging", "0012_judgement_compiled_at"),
        ("problems", "0016_standard_names"),
        ("remote", "0002_encrypted_credentials"),
    ]

    operations = [
        BatchOperations(
            operations=[
                migrations.RemoveIndex(
                    model_name="submission",
                    name="submissions_of_user",
                ),
                migrations.RemoveIndex(
                    model_name="judgement",
                    name="queue",
                ),
                migrations.RemoveIndex(
                    model_name="rank",
                    name="judging_ran_solved_25f33b_idx",
                ),
                migrations.RenameModel(
                    old_name="Proof",
                    new_name="Verification",
                ),
                migrations.RenameModel(
                    old_name="Popularity",
                    new_name="ProblemStats",
                ),
                migrations.RenameModel(
                    old_name="Rank",
                    new_name="UserStats",
                ),
                migrations.RenameField(
                    model_name="submission",
                    old_name="trial_input",
                    new_name="custom_input",
                ),
                migrations.RenameField(
                    model_name="submission",
                    old_name="proof",
                    new_name="verification",
                ),
                migrations.RenameField(
                    model_name="submission",
                    old_name="errored",
                    new_name="has_error",
                ),
                migrations.RenameField(
                    model_name="judgement",
                    old_name="replaced",
                    new_name="replaced_judgement",
                ),
                migrations.RenameField(
                    model_name="judgement",
                    old_name="turn",
                    new_name="queue_order_at",
                ),
                migrations.RenameField(
                    model_name="judgement",
                    old_name="failures",
                    new_name="failure_count",
                ),
                migrations.RenameField(
                    model_name="judgement",
                    old_name="errored",
                    new_name="has_error",
                ),
                migrations.RenameField(
                    model_name="judgement",
                    old_name="fault",
                    new_name="internal_error",
                ),
                migrations.RenameField(
                    model_name="judgement",
                    old_name="log",
                    new_name="compile_log",
                ),
                migrations.RenameField(
                    model_name="judgehost",
                    old_name="slots",
                    new_name="slot_count",
                ),
                migrations.RenameField(
                    model_name="judgehost",
                    old_name="busy_slots",
                    new_name="busy_slot_count",
                ),
                migrations.RenameField(
                    model_name="judgehost",
                    old_name="ailment",
                    new_name="health_error",
                ),
                migrations.RenameField(
                    model_name="judgehost",
                    old_name="seen_at",
                    new_name="last_seen_at",
                ),
                migrations.RenameField(
                    model_name="verification",
                    old_name="complaints",
                    new_name="errors",
                ),
                migrations.RenameField(
                    model_name="problemstats",
                    old_name="solvers",
                    new_name="solver_count",
                ),
                migrations.RenameField(
                    model_name="userstats",
                    old_name="solved",
                    new_name="solved_count",
                ),
                migrations.AddIndex(
                    model_name="submission",
                    index=models.Index(
                        fields=[
                            "user",
                            "id",
                            "is_trial",
                            "problem",
                            "verdict",
                            "has_error",
                            "language",
                            "created_at",
                        ],
                        name="submissions_of_user",
                    ),
                ),
                migrations.AddIndex(
                    model_name="judgement",
                    index=models.Index(
                        condition=models.Q(("claimable_at__isnull", False)),
                        fields=["priority", "queue_order_at", "id"],
                        name="queue",
                    ),
                ),
                migrations.AddIndex(
                    model_name="userstats",
                    index=models.Index(
                        fields=["-solved_count", "last_solved_at", "user"],
                        name="judging_ran_solved_25f33b_idx",
                    ),
                ),
            ],
        ),
    ]
