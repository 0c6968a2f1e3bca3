from remote.exceptions import RemoteJudgeError
from remote.models import RemoteSite


def check_site_connection(site: RemoteSite) -> str:
    """Sign in again and end any pause. Return the error message, or an empty string."""
    message = ""
    try:
        with site.connect() as client:
            client.sign_in()
    except RemoteJudgeError as error:
        message = str(error)
    site.filter_if_unchanged().update(last_error=message, failure_count=0, paused_until=None)
    return message
