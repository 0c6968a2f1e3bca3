from typing import Any

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from knox.models import AuthToken

from common.db.search import SearchableModel, SearchKeyField


class PublicNameField(models.CharField[str | None, str | None]):
    """Copies the username on `save` and `bulk_create`, unless the username is private."""

    def pre_save(self, model_instance: Any, add: bool) -> str | None:
        if not model_instance.has_private_username:
            model_instance.public_name = model_instance.username
        public_name: str | None = model_instance.public_name
        return public_name


class User(SearchableModel, AbstractUser):
    """An account. It is a student's unless it has a role group or is a superuser."""

    has_private_username = models.BooleanField(
        gettext_lazy("private username"),
        default=False,
        db_default=False,
        help_text=gettext_lazy("Only the user's teachers and admins see the username."),
    )
    # The only name for public pages. NULL until the owner of a private username picks one.
    public_name = PublicNameField(
        gettext_lazy("public name"),
        max_length=150,
        null=True,
        blank=True,
        unique=True,
        validators=[AbstractUser.username_validator],
    )
    search_key = SearchKeyField("username", "first_name", "last_name", "email")

    _password: str | None  # set by `set_password` until the next save

    class Meta(AbstractUser.Meta):
        indexes = (models.Index(fields=["username", "id", "search_key"], name="user_search"),)

    def save(self, **options: Any) -> None:
        if {"username", "has_private_username"} & set(options.get("update_fields") or ()):
            options["update_fields"] = {*options["update_fields"], "public_name"}
        has_new_password = self.pk and self._password is not None
        super().save(**options)
        if has_new_password:  # Django ends the sessions, and tokens must end with them
            AuthToken.objects.filter(user=self).delete()

    def get_absolute_url(self) -> str:
        public_name = self.public_name if self.has_private_username else self.username
        if public_name is None:
            return reverse("account_public_name")
        return reverse("user-profile", args=[public_name])

    def clean(self) -> None:
        super().clean()
        other_users = User.objects.exclude(pk=self.pk).filter(has_private_username=True)
        if not self.has_private_username and other_users.filter(public_name=self.username).exists():
            raise ValidationError(_("Another user has this username as their public name."))

    def set_unusable_password(self) -> None:
        super().set_unusable_password()
        self._password = ""  # so that `save` also revokes the tokens


class TokenName(models.Model):
    """The name that a user gave an API token. A login token has none."""

    token = models.OneToOneField(AuthToken, models.CASCADE, primary_key=True, related_name="name")
    text = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.text


Viewer = User | AnonymousUser
