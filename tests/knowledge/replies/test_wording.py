import datetime as dt
import re
from importlib.resources import files

import pytest

from knowledge.replies.wording import Wording, messages


def test_figures_are_written_as_each_language_writes_them():
    pt, en = Wording("formats", "pt"), Wording("formats", "en")
    assert (pt.rate(14), en.rate(13.625)) == ("14,00%", "13.625%")
    assert (pt.number(0.25, 1, signed=True), pt.number(-0.04, 1)) == ("+0,3", "0,0")
    assert (pt.basis_points(-25), en.basis_points(12.5)) == ("−25 pb", "+12.5 bp")
    assert (pt.period("2028Q1"), en.date(dt.date(2026, 8, 5))) == ("1T28", "5 Aug 2026")


@pytest.mark.parametrize(
    "area",
    [f.name[:-5] for f in files("knowledge.replies.wording").iterdir() if f.name.endswith(".toml")],
)
def test_a_message_in_one_language_has_the_other_with_the_same_blanks(area):
    for key, message in messages(area).items():
        if isinstance(message, dict) and message.keys() & {"pt", "en"}:
            blanks = [set(re.findall(r"\{(\w+)", str(message[each]))) for each in ("pt", "en")]
            assert blanks[0] == blanks[1] or area == "formats", key
