from typing import Any

from rest_framework import serializers

from accounts.models import User


class CredentialsSerializer(serializers.Serializer[Any]):
    login = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=4096, trim_whitespace=False)
    code = serializers.CharField(
        max_length=20, required=False, help_text="Required with two-factor authentication."
    )


class UserSerializer(serializers.ModelSerializer[User]):
    id = serializers.CharField()
    is_admin = serializers.BooleanField(source="is_superuser")

    class Meta:
        model = User
        fields = ("id", "username", "is_admin")


class SessionSerializer(serializers.Serializer[Any]):
    user = UserSerializer()
    token = serializers.CharField()
