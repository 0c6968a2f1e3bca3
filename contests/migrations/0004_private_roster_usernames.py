from django.apps.registry import Apps
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import migrations
from django.db.models import F, Q


def hide_roster_accounts(apps: Apps, schema_editor: object) -> None:
    recorded = apps.get_model("contests.MadeAccount").objects.values("user")
    # Deleting a teacher deletes their MadeAccount rows. Those accounts still match the roster.
    inferred = apps.get_model("contests.Member").objects.exclude(number="")
    inferred = inferred.filter(user__username__iendswith=F("number"), user__first_name=F("name"))
    users = apps.get_model("accounts.User").objects
    # Single sign-on creates accounts without a password, often named by student number.
    provisioned = apps.get_model("socialaccount.SocialAccount").objects.filter(
        user__password__startswith=UNUSABLE_PASSWORD_PREFIX, user__username__regex="[0-9]"
    )
    users.filter(
        Q(pk__in=recorded)
        | Q(pk__in=inferred.values("user"))
        | Q(pk__in=provisioned.values("user"))
    ).update(has_private_username=True, public_name=None)
    hidden = users.filter(public_name=None)
    apps.get_model("judging.Solve").objects.filter(user__in=hidden).update(is_listed=False)
    ranks = apps.get_model("judging.Rank").objects.filter(user__in=hidden)
    ranks.update(solved=0, last_solved_at=None)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_public_name"),
        ("contests", "0003_grading"),
        ("judging", "0011_listed_solves"),
        ("socialaccount", "0001_initial"),
    ]

    operations = [migrations.RunPython(hide_roster_accounts, migrations.RunPython.noop)]
