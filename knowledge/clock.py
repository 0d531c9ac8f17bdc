"""The Copom's clock."""

import datetime as dt
from zoneinfo import ZoneInfo

SAO_PAULO = "America/Sao_Paulo"


def sao_paulo(moment: dt.datetime) -> dt.datetime:
    return moment.astimezone(ZoneInfo(SAO_PAULO))
