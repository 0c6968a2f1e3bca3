from allauth.account.adapter import get_adapter
from allauth.mfa.utils import is_mfa_enabled
from django.contrib.auth.signals import user_logged_in
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from knox.auth import TokenAuthentication
from knox.models import AuthToken
from rest_framework import exceptions
from rest_framework.parsers import FormParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api.serializers import CredentialsSerializer, SessionSerializer
from accounts.forms import ThrottledAuthenticateForm
from accounts.models import User
from accounts.services.login_throttle import WINDOW_S
from accounts.services.tokens import create_login_token
from common.api.envelope import build_data_response, build_envelope_serializer
from common.api.parsers import BoundedJsonParser


class LoginView(APIView):
    authentication_classes = ()
    permission_classes = ()
    parser_classes = (BoundedJsonParser, FormParser)

    def get_authenticate_header(self, request: Request) -> str:
        return "Bearer"  # without a challenge, a wrong password would be 403

    @extend_schema(
        request=CredentialsSerializer, responses=build_envelope_serializer(SessionSerializer)
    )
    def post(self, request: Request) -> Response:
        """Exchange a username and password for a token that expires after 30 days."""
        serializer = CredentialsSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        credentials = serializer.validated_data
        login, password = credentials["login"], credentials["password"]
        try:
            # Through allauth, so that the sign-in page and the API share one throttle.
            user = get_adapter().authenticate(request._request, username=login, password=password)
        except ValidationError as error:
            raise exceptions.Throttled(WINDOW_S, error.messages[0]) from error
        if user is None or not user.is_active:
            raise exceptions.AuthenticationFailed(_("The username or password is incorrect."))
        if is_mfa_enabled(user):
            _verify_second_factor(user, credentials.get("code"))
        user_logged_in.send(User, request=request._request, user=user)
        return build_data_response(
            SessionSerializer({"user": user, "token": create_login_token(user)}).data
        )


class LogoutView(APIView):
    authentication_classes = (TokenAuthentication,)

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Revoke the token that authenticates this request."""
        AuthToken.objects.filter(pk=getattr(request.auth, "pk", None)).delete()
        return Response(status=204)


def _verify_second_factor(user: User, code: str | None) -> None:
    if not code:
        raise exceptions.AuthenticationFailed(_("This account also requires a two-factor `code`."))
    form = ThrottledAuthenticateForm({"code": code}, user=user)
    if not form.is_valid():
        raise exceptions.AuthenticationFailed(form.errors["code"][0])
