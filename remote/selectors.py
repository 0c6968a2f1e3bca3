from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from judging.models import Judgement
from judging.selectors.queue import list_unfinished_judgements
from remote.models import RemoteSite


def list_unfinished_site_judgements(site: RemoteSite) -> QuerySet[Judgement]:
    return list_unfinished_judgements().filter(submission__problem__remote_problem__site=site)


def list_unpaused_sites() -> QuerySet[RemoteSite]:
    return RemoteSite.objects.filter(Q(paused_until=None) | Q(paused_until__lte=Now()))
