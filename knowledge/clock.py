"""The Copom's clock."""

import datetime as dt
from zoneinfo import ZoneInfo

SAO_PAULO = "America/Sao_Paulo"
MONTHS = {
    "pt": (
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
    ),
    "en": "January February March April May June July August September October November December",
}


def sao_paulo(moment: dt.datetime) -> dt.datetime:
    return moment.astimezone(ZoneInfo(SAO_PAULO))
