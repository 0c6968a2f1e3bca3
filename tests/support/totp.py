import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value

TOTP_PERIOD_S = 30


def generate_totp_code(secret, steps_ahead=0):
    """Each code is accepted once. The code of the next period is accepted too."""
    return format_hotp_value(hotp_value(secret, int(time.time()) // TOTP_PERIOD_S + steps_ahead))
