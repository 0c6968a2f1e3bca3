import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core import signing
from django.core.management import call_command
from django.test import Client

from common.encryption import decrypt_text, get_current_key_id
from operations.selectors.secrets import SECRET_LOCATIONS, get_encryption_error, iter_stored_secrets
from operations.services.backups.tables import dump_table
from operations.services.secrets import reencrypt_secrets
from problems.models import LlmSettings
from remote.models import RemoteSite
from remote.services.sites import check_site_connection
from tests.factories.users import PASSWORD
from tests.support.totp import generate_totp_code

OTHER_KEY = "k" * 40
BOT_PASSWORD, BOT_TOKEN, API_KEY = "bot-password-1", "bot-token-2", "sk-llm-key-3"


@pytest.fixture
def totp_secret(student):
    """Also stores one secret of every other kind."""
    RemoteSite.objects.create(name="Remote", username="bot", password=BOT_PASSWORD, token=BOT_TOKEN)
    LlmSettings.objects.create(pk=1, api_key=API_KEY)
    RecoveryCodes.activate(student)
    TOTP.activate(student, secret := generate_totp_secret())
    return secret


@pytest.fixture
def original_key(totp_secret, settings):
    """Switches the site to another key, and returns the original one."""
    key, settings.ENCRYPTION_KEY = settings.ENCRYPTION_KEY, OTHER_KEY
    return key


def post_api_login(**fields):
    body = {"login": "student", "password": PASSWORD, **fields}
    return Client().post("/api/v1/auth/login", body, "application/json")


def test_table_dumps_contain_no_plaintext(totp_secret):
    seed = decrypt_text(Authenticator.objects.get(type="recovery_codes").data["seed"])
    dump = b"".join(line for model in apps.get_models() for line in dump_table(model)).decode()
    plaintexts = (BOT_PASSWORD, BOT_TOKEN, API_KEY, totp_secret, seed)
    assert [text for text in plaintexts if text in dump] == []
    assert {decrypt_text(secret.text) for secret in iter_stored_secrets()} == {*plaintexts}


def test_secret_locations_list_every_encrypted_field():
    fields = {
        (model._meta.label, field.name)
        for model in apps.get_models()
        for field in model._meta.fields
        if field.name.startswith("encrypted_")
    }
    assert fields == {location[:2] for location in SECRET_LOCATIONS if not location.json_key}


def test_session_encrypts_unconfirmed_totp_secret(student, make_client):
    client = make_client(student)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    stored = signing.loads(Session.objects.get().session_data, salt=client.session.key_salt)
    assert (secret in str(stored), client.session["mfa.totp.secret"]) == (False, secret)


def test_session_stays_signed_in_when_key_changes(student, settings, client):
    client.post("/accounts/login/", {"login": "student", "password": PASSWORD})
    settings.ENCRYPTION_KEY = OTHER_KEY
    assert client.get("/submissions/").status_code == 200


def test_wrong_key_changes_no_secret(original_key, settings, admin, make_client):
    ciphertexts = [
        secret.text for secret in iter_stored_secrets() if "token" not in str(secret.location)
    ]
    settings.OLD_ENCRYPTION_KEYS = ["x" * 40]
    reencrypt_secrets()
    LlmSettings.load().save()
    site = RemoteSite.objects.get()
    RemoteSite.objects.update(base_url="http://127.0.0.1:9")
    form = {
        "name": "New",
        "protocol": site.protocol,
        "base_url": "http://127.0.0.1:9",
        "username": "bot",
    }
    assert (
        make_client(admin).post(f"/admin/remote/remotesite/{site.pk}/change/", form).status_code
        == 302
    )
    assert [secret.text for secret in iter_stored_secrets()] == ciphertexts


def test_wrong_key_is_named_on_status_page(original_key, admin, make_client):
    page = make_client(admin).get("/admin/operations/installation/").text
    assert "cannot be decrypted: 5" in page
    assert get_current_key_id() in page


def test_wrong_key_is_reported_as_remote_outage(original_key):
    assert "NOJ_ENCRYPTION_KEY" in check_site_connection(RemoteSite.objects.get())


def test_wrong_key_denies_two_factor_login_until_it_is_removed(original_key, totp_secret):
    response = post_api_login(code=generate_totp_code(totp_secret))
    assert (response.status_code, "NOJ_ENCRYPTION_KEY" in response.text) == (401, True)
    call_command("removetwofactor", "student")
    assert post_api_login().status_code == 200


def test_wrong_key_is_explained_on_two_factor_page(original_key, student, make_client):
    client = make_client(student)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    response = client.get("/accounts/2fa/recovery-codes/")
    assert (response.status_code, "NOJ_ENCRYPTION_KEY" in response.text) == (503, True)


def test_reencrypt_secrets_makes_old_key_unnecessary(original_key, totp_secret, settings):
    settings.OLD_ENCRYPTION_KEYS = [original_key]
    reencrypt_secrets()
    settings.OLD_ENCRYPTION_KEYS = []
    assert (get_encryption_error(), RemoteSite.objects.get().password) == ("", BOT_PASSWORD)
    assert post_api_login(code=generate_totp_code(totp_secret)).status_code == 200
