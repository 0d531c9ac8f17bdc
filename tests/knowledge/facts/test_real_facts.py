"""Every meeting of the real data, against the Selic history and the model-labelled facts."""

import csv

from knowledge.facts.decision import read_decision
from knowledge.facts.meeting import read_facts

SPLITS = {
    (7, 1): [46, 47, 48],
    (8, 1): [92],
    (7, 2): [90, 249],
    (6, 3): [94, 96, 117],
    (6, 2): [115, 143, 174, 195, 196, 197],
    (5, 4): [256, 262],
    (5, 3): [68, 71, 100, 123, 124, 137, 140, 149, 170, 186],
    (5, 2): [73, 127, 158, 161, 165],
    (4, 3): [126, 128],
}


def figures(cell):
    return {key: float(value) for key, value in (p.split("=") for p in cell.split(";") if p)}


def test_the_text_gives_every_rate_that_the_history_records(real_corpus):
    for move in real_corpus.selic:
        if not move.between_meetings:
            facts = real_corpus.facts(move.meeting)
            assert (facts.stated.value, facts.conflict) == (move.target, None), move


def test_without_the_history_the_documents_give_its_rate_or_none(real_corpus):
    after = {move.meeting: move.target for move in real_corpus.selic}
    unread = []
    for move in (move for move in real_corpus.selic if not move.between_meetings):
        documents = real_corpus.documents_of(move.meeting)
        rate = read_decision(documents, after.get(move.meeting - 1)).rate
        assert rate in (None, move.target), move
        unread += [move.date.year] if rate is None else []
    assert set(unread) == {1999}


def test_the_splits_and_biases_are_the_known_ones(real_corpus):
    every = [real_corpus.facts(meeting) for meeting in real_corpus.meetings]
    votes = {f.meeting: f.vote for f in every if f.vote and not f.vote.unanimous}
    assert {m: (v.votes_for, v.votes_against) for m, v in votes.items()} == {
        meeting: counts for counts, meetings in SPLITS.items() for meeting in meetings
    }
    biased = {f.meeting: f.bias.value for f in every if f.bias and f.bias.value != "none"}
    assert biased == dict.fromkeys([33, 34, 35, 36, 40, 45, 48, 60, 72, 74], "down") | {82: "up"}


def test_the_labelled_values_are_found_and_none_is_wrong(real_corpus, real_folder):
    found = total = 0
    with (real_folder.parent / "questions" / "facts.csv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))
    for label in labels:
        read = real_corpus.facts(int(label["meeting"])).to_json()
        # Until 204 the labels hold the reference scenario, which is not the headline.
        reference = [s["ipca"] for s in read["scenarios"] if s["name"] == "reference"]
        projections = reference[0] if reference else read["projections"]
        surnames = ";".join(name.split()[-1] for name in read["dissenters"])
        pairs = [
            *((read[k], float(label[k])) for k in ("votes_for", "votes_against", "fx") if label[k]),
            *([(read["horizon"], label["horizon"])] if label["horizon"] else []),
            *([(surnames, label["dissenters"])] if label["dissenters"] else []),
            *((projections.get(p), value) for p, value in figures(label["projections"]).items()),
            *((read["focus_ipca"].get(p), v) for p, v in figures(label["focus_ipca"]).items()),
        ]
        assert all(ours in (None, theirs) for ours, theirs in pairs), label["meeting"]
        found += sum(ours is not None for ours, _ in pairs)
        total += len(pairs)
    assert found / total >= 0.99


def test_on_decision_night_the_comunicado_alone_gives_the_same_facts(real_corpus):
    for meeting in range(205, real_corpus.latest + 1):
        whole = real_corpus.facts(meeting).to_json()
        history = [move for move in real_corpus.selic if move.meeting < meeting]
        comunicado = real_corpus.document("comunicado", meeting)
        alone = read_facts(meeting, comunicado.date, [comunicado], history).to_json()
        for key in (
            "selic",
            "change_bp",
            "votes_for",
            "dissenters",
            "projections",
            "fx",
            "horizon",
        ):
            assert alone[key] == whole[key], (meeting, key)


def test_an_ata_never_contradicts_its_comunicado(real_corpus):
    for meeting in range(200, real_corpus.latest + 1):
        whole, ata = real_corpus.facts(meeting).to_json(), real_corpus.document("ata", meeting)
        alone = read_facts(meeting, ata.date, [ata], real_corpus.selic).to_json()
        for key in ("projections", "administered", "focus_ipca"):
            assert alone[key].items() <= whole[key].items(), (meeting, key)
        for key in ("selic", "votes_for", "fx", "horizon"):
            assert alone[key] in (None, whole[key]), (meeting, key)


def test_nothing_real_is_withheld(real_corpus):
    assert [m for m in real_corpus.meetings if real_corpus.facts(m).withheld] == []


def test_only_two_meetings_were_extraordinary(real_corpus):
    calendar = real_corpus.calendar
    assert list(filter(calendar.is_extraordinary, calendar.days)) == [28, 76]
