"""A script that builds a site at the last schema that stored secrets in plaintext.

Model and field names are those of that schema, and must not follow later renames.
"""

import django
from django.core import signing
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

BOT_PASSWORD, OLD_BOT_PASSWORD = "bot-password-in-clear", "earlier-password-in-clear"
BOT_TOKEN, API_KEY, SEED = "bot-token-in-clear", "sk-key-in-clear", "recovery-seed-in-clear"
TOTP_SECRET, PENDING_TOTP_SECRET = "MFRGGZDFMZTWQ2LKNNWG23TPOBYXE43U", "NBSWY3DPEB3W64TMMQ"
PLAINTEXTS = (BOT_PASSWORD, OLD_BOT_PASSWORD, BOT_TOKEN, API_KEY, SEED, TOTP_SECRET)
MIGRATIONS = [
    ("accounts", "0003_search_key"),
    ("contests", "0001_initial"),
    ("judging", "0008_covering_indexes"),
    ("mfa", "0003_authenticator_type_uniq"),
    ("operations", "0001_initial"),
    ("problems", "0011_labels"),
    ("remote", "0001_initial"),
    ("sessions", "0001_initial"),
    ("socialaccount", "0006_alter_socialaccount_extra_data"),
]


def create_secrets(get_model, user):
    sites = get_model("remote.Site").objects
    sites.create(name="Deleted", password=OLD_BOT_PASSWORD, token=OLD_BOT_PASSWORD * 2000)
    sites.create(name="Remote", password=BOT_PASSWORD, token=BOT_TOKEN)
    sites.filter(name="Deleted").delete()
    get_model("problems.LlmSettings").objects.create(pk=1, api_key=API_KEY)
    authenticators = get_model("mfa.Authenticator").objects
    authenticators.create(user=user, type="totp", data={"secret": TOTP_SECRET})
    authenticators.create(user=user, type="recovery_codes", data={"seed": SEED, "used_mask": 0})
    for key, data in (
        ("ordinary", {"_auth_user_id": "1"}),
        ("with-secret", {"mfa.totp.secret": PENDING_TOTP_SECRET, "padding": "x" * 500}),
    ):
        get_model("sessions.Session").objects.create(
            pk=key,
            session_data=signing.dumps(data, compress=True),
            expire_date="2100-01-01T00:00Z",
        )


def create_accounts(get_model):
    users = get_model("accounts.User").objects
    teacher, course = (
        users.create(username="teacher"),
        get_model("contests.Classroom").objects.create(),
    )
    get_model("contests.MadeAccount").objects.create(
        user=users.create(username="1001"), teacher=teacher
    )
    # The teacher who made 1002 was deleted. The owner of 1003 signed up under that name.
    for number, first_name in (("1002", "Ada"), ("1003", "")):
        user = users.create(username=number, first_name=first_name)
        course.members.create(user=user, number=number, name="Ada")
    # The owner of neo42 signed up with a password, and connected single sign-on later.
    for username, password in (("s1004", "!"), ("grace", "!"), ("neo42", "hash")):
        user = users.create(username=username, password=password)
        get_model("socialaccount.SocialAccount").objects.create(user=user, uid=username)
    for user in users.all():
        get_model("judging.Rank").objects.create(user=user, solved=1)
    return teacher


if __name__ == "__main__":
    django.setup()
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":  # some builds of SQLite turn it on
            cursor.execute("PRAGMA secure_delete = OFF")
    get_model = MigrationExecutor(connection).migrate(MIGRATIONS).apps.get_model
    create_secrets(get_model, create_accounts(get_model))
