def minutes(mirror):
    return mirror.read().snapshot.english


def test_minutes_that_come_out_later_or_are_corrected_arrive(bcb, mirror):
    sixth = bcb.english.pop(6)
    mirror.refresh()
    assert list(minutes(mirror)) == [5]
    for text in (sixth, sixth.replace("China", "Asia")):
        bcb.english[6] = text
        assert mirror.refresh(["english"]) == {}
    assert "sector in Asia" in minutes(mirror)[6]


def test_a_dead_link_is_no_failure_and_a_pdf_without_text_holds_no_other_back(bcb, mirror):
    bcb.english |= {4: None}
    assert mirror.refresh() == {}
    bcb.english |= {4: "4th Meeting", 6: ""}
    assert mirror.refresh(["english"]) == {"english": "English minutes 6: its PDF holds no text."}
    assert list(minutes(mirror)) == [4, 5, 6]
    assert "China" in minutes(mirror)[6]
