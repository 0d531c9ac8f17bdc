from pathlib import Path

from evals import flash
from evals.flash import Example, Label, covered, fit, read_labels
from knowledge.changes.points import fitted_weights

LABELS = Path(flash.__file__).parent


def test_a_fit_favours_what_marks_the_points_and_ignores_a_word_of_one_meeting():
    traits = [{"added": 1.0}, {"kept": 1.0}]
    examples = [
        Example(Label(meeting=n, document="ata", points=()), traits, [[0]]) for n in range(9)
    ]
    examples[0] = examples[0]._replace(traits=[traits[0] | {"word_seca": 1.0}, traits[1]])
    weights = fit(examples)["ata"]
    assert weights["added"] > 0 > weights["kept"]
    assert "word_seca" not in weights


def test_no_held_out_meeting_is_fitted():
    fitted, held_out = (
        {label.meeting for label in read_labels(LABELS / f"flash_{name}.jsonl")}
        for name in ("fitted", "held_out")
    )
    assert held_out
    assert not fitted & held_out


def test_the_shipped_weights_find_most_headlines_of_the_last_held_out_meetings(real_corpus):
    labels = read_labels(LABELS / "flash_held_out.jsonl")[-12:]
    assert sum(covered(real_corpus, label, fitted_weights())[0] for label in labels) >= 9
