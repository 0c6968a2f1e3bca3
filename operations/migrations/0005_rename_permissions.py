"""Keep the permissions and admin history of renamed and moved models.

Django renames a model's content type during `migrate`, but its permissions only after the last
migration, and neither when the model moves to another app.
"""

from typing import Any

from django.db import migrations

NEW_LABEL_BY_OLD_LABEL = {
    "problems.evaluation": "problems.evaluationsettings",
    "problems.picture": "problems.statementimage",
    "problems.pack": "problems.filepack",
    "judging.proof": "judging.verification",
    "judging.popularity": "judging.problemstats",
    "judging.rank": "judging.userstats",
    "objective.setup": "objective.papersettings",
    "objective.edition": "objective.paperversion",
    "objective.override": "objective.scoreoverride",
    "objective.change": "objective.paperchange",
    "contests.classroom": "courses.course",
    "contests.member": "courses.enrollment",
    "contests.invitation": "courses.invitation",
    "contests.madeaccount": "courses.provisionedaccount",
    "contests.item": "contests.activityproblem",
    "contests.entry": "contests.participation",
    "contests.handin": "contests.activitysubmission",
    "contests.override": "contests.gradeoverride",
    "contests.message": "contests.clarification",
    "contests.score": "contests.problemscore",
    "contests.archivesources": "grading.archivesources",
    "hacks.practicehacking": "hacks.practicehacksettings",
    "hacks.contesthacking": "hacks.contesthacksettings",
    "hacks.lock": "hacks.problemlock",
    "ratings.change": "ratings.ratingchange",
    "ratings.ledger": "ratings.ratingupdatestate",
    "discussion.lock": "discussion.discussionlock",
    "remote.site": "remote.remotesite",
    "remote.link": "remote.remoteproblem",
    "remote.dispatch": "remote.remotesubmission",
}


def rename_content_types_and_permissions(apps: Any, schema_editor: Any) -> None:
    content_types = apps.get_model("contenttypes", "ContentType").objects
    permissions = apps.get_model("auth", "Permission").objects
    for old_label, new_label in NEW_LABEL_BY_OLD_LABEL.items():
        old_app, old_model = old_label.split(".")
        new_app, new_model = new_label.split(".")
        candidates = content_types.filter(app_label=old_app, model__in=[old_model, new_model])
        content_type = candidates.order_by("pk").first()
        if content_type is None:
            continue
        # A `migrate` of only some apps has created an unused content type under the new label.
        duplicates = content_types.filter(app_label=new_app, model=new_model)
        duplicates.exclude(pk=content_type.pk).delete()
        content_type.app_label, content_type.model = new_app, new_model
        content_type.save()
        if old_model != new_model:
            own_permissions = permissions.filter(content_type=content_type)
            verbose_name = apps.get_model(new_label)._meta.verbose_name_raw
            for action in ("add", "change", "delete", "view"):
                old_permission = own_permissions.filter(codename=f"{action}_{old_model}")
                if old_permission.exists():
                    codename = f"{action}_{new_model}"
                    own_permissions.filter(codename=codename).delete()
                    old_permission.update(codename=codename, name=f"Can {action} {verbose_name}")
    content_types.clear_cache()


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("contests", "0012_moved_models"),
        ("courses", "0001_initial"),
        ("discussion", "0003_standard_names"),
        ("grading", "0001_initial"),
        ("hacks", "0003_standard_names"),
        ("judging", "0013_standard_names"),
        ("objective", "0008_standard_names"),
        ("problems", "0016_standard_names"),
        ("ratings", "0002_standard_names"),
        ("remote", "0003_standard_names"),
        ("operations", "0004_standard_names"),
    ]

    operations = [migrations.RunPython(rename_content_types_and_permissions)]
