"""Whether a question is for the desk's own files, and which of its words say so.

A title such as "Cenário externo" must not take a question from the Copom's documents, so only
words that a question about those would not use are enough.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from unicodedata import normalize

from knowledge.library.search import has_subject
from knowledge.library.shelf import File
from knowledge.library.titles import files_named, keys, listed
from knowledge.questions.words.lexicon import language_of
from knowledge.reply import FilesAsk, Thread
from knowledge.search.query import read_query
from knowledge.text import fold

_WORD = re.compile(r"\d+|[^\W\d_]+")
_QUOTES = tuple("\"“'‘«")
_PAUSE = re.compile(r"[,:;?!]|\. ")
_BETWEEN_QUESTIONS = re.compile(
    r"(?i)(?<=[?;])\s+|,? (?=(?:e|and) (?:o que|qua[ln]|como|what|how))"
)
_MOST_QUESTIONS = 4
_LONGEST_NAME = 12  # words


def read_message(text: str, thread: Thread, files: Sequence[File]) -> tuple[FilesAsk | None, str]:
    """What it asks of the files, and its questions that are left for the Copom's documents."""
    questions = _BETWEEN_QUESTIONS.split(text, _MOST_QUESTIONS - 1)
    place = next((n for n, each in enumerate(questions) if read_files_ask(each, files)), None)
    if place is None:
        return _follow_up(text, thread.files_ask), ""
    own, rest = list[str](), list[str]()
    for n, each in enumerate(questions):
        is_copoms = n < place or (n > place and _Words(each).has("copom"))
        (rest if is_copoms else own).append(each)
    ask = read_files_ask(" ".join(own), files) or read_files_ask(own[0], files)
    if ask and not ask.subject:  # "e nas nossas notas?"
        earlier = thread.files_ask.subject if thread.files_ask else "".join(thread.questions[-1:])
        leans = rest or _Words(text).opens_with("follow_up")
        ask = ask.model_copy(
            update={"subject": subject_of(" ".join(rest) or earlier) if leans else ""}
        )
    return ask, " ".join(rest)


def read_files_ask(text: str, files: Sequence[File]) -> FilesAsk | None:
    """`files` is empty where the asker may not know of them."""
    words = _Words(text, files)
    for start, stop in words.pointers():
        return FilesAsk(
            named=words.text[words.typed[start].start() : words.typed[stop - 1].end()],
            subject=subject_of(words.without(start, stop)),
            language=language_of(text, "pt"),
        )
    return None


def subject_of(text: str) -> str:
    """Less the Copom's document that it names. Empty if it is about nothing in particular."""
    subject = _Words(text).without_document().strip(" :,")
    return subject if has_subject(subject) else ""


def _follow_up(text: str, earlier: FilesAsk | None) -> FilesAsk | None:
    """ "E sobre o fiscal?" stays in the files, and "e no de março?" moves to another of them."""
    words = _Words(text)
    if not (earlier and words.opens_with("follow_up")) or words.has("copom", "copom_too"):
        return None
    if not (dates := words.dates()):
        subject = subject_of(text)
        return earlier.model_copy(update={"subject": subject}) if subject else None
    named = _Words(earlier.named).undated()
    subject = subject_of(words.undated()) or earlier.subject
    return earlier.model_copy(update={"named": f"{named} {dates}", "subject": subject})


class _Words:
    def __init__(self, text: str, files: Sequence[File] = ()) -> None:
        self.text, self._files = normalize("NFC", text), files
        self.typed = list(_WORD.finditer(self.text))
        self._folded = [fold(word[0]) for word in self.typed]

    def has(self, *lists: str) -> bool:
        return not listed(*lists).isdisjoint(self._folded)

    def opens_with(self, name: str) -> bool:
        return self._is(0, name)

    def dates(self) -> str:
        return " ".join(word[0] for n, word in enumerate(self.typed) if self._is_date(n))

    def undated(self) -> str:
        kept = (
            n for n in range(len(self.typed)) if not (self._is_date(n) or self._is(n, "newest"))
        )
        return " ".join(self.typed[n][0] for n in kept)

    def without(self, start: int, stop: int) -> str:
        """Less these words, and the "no" or "in the" that leads to them."""
        while self._is(start - 1, "article", "in"):
            start -= 1
        before, after = (
            self.text[: self.typed[start].start()],
            self.text[self.typed[stop - 1].end() :],
        )
        return " ".join(f"{before} {after}".split())

    def without_document(self) -> str:
        for place in (n for n in range(len(self.typed)) if self._is(n, "copom")):
            stop = self._qualified(place, place + 1, lambda *_: False)
            if self._is_where(place, stop):
                return self.without(place - self._is(place - 1, "newest"), stop)
        return self.text

    def pointers(self) -> Iterator[tuple[int, int]]:
        """The runs of words that point at files, surest first."""
        for file in self._files:
            yield from self._places(file.name.rpartition("/")[2])
        for place in range(len(self._folded)):
            yield from self._described(place)
        titles = (t for f in self._files for t in (f.path.stem, *f.title.splitlines()[:1]))
        places = {place for title in titles for place in self._places(title)}
        for start, stop in sorted(places, key=lambda place: place[0] - place[1]):
            if self._is_source(start, stop) and self._is_a_title(start, stop):
                yield start, self._qualified(start, stop, lambda *_: False)

    def _described(self, place: int) -> Iterator[tuple[int, int]]:
        """As in "nossas notas", "o relatório de junho" or "the June report"."""
        if not self._is(place, "library", "any_file", "our_file", "report", "kind"):
            return
        start = place
        while start and (self._is(start - 1, "ours", "newest") or self._is_date(start - 1)):
            start -= 1
        stop = self._qualified(start, place + 1, self._narrows)
        ours = listed("ours", "ours_after", "library") & set(self._folded[start:stop])
        if ours or self._is(start - 1, "ours_after"):
            if self._is_where(start - self._is(start - 1, "ours_after"), stop):
                yield start, stop
        elif self._is_source(start, stop) and not self._is(place, "our_file"):
            described = stop - start > 1 and files_named(self._said(start, stop), self._files)
            if described or self._is(place, "any_file", "report"):
                yield start, stop

    def _qualified(self, start: int, stop: int, narrows: Callable[[int, int], bool]) -> int:
        """Past the dates that follow, and the other words that narrow it."""
        while (place := stop + self._is(stop, "of")) < min(len(self.typed), start + _LONGEST_NAME):
            gap = self.text[self.typed[stop - 1].end() : self.typed[place].start()]
            if _PAUSE.search(gap) or not (self._is_date(place) or narrows(start, place)):
                break
            stop = place + 1
        return stop

    def _narrows(self, start: int, place: int) -> bool:
        """A name that no file has still counts: "o relatório do Itaú" is not just any report."""
        whose = self._is(place - 1, "of") and self._is(place - 2, "report", "kind")
        is_name = self.typed[place][0][0].isupper() and not self.text.isupper()
        if whose or is_name or self._is(place, "ours_after"):
            return True
        named = self._said(start, place + 1)
        return bool(keys(self._folded[place]) and files_named(named, self._files))

    def _is_source(self, start: int, stop: int) -> bool:
        return self._is_where(start, stop) and not self.has("copom")

    def _is_where(self, start: int, stop: int) -> bool:
        """It says where to look, and not "para a nossa nota" or "citou o relatório"."""
        before = start - 1
        while self._is(before, "article", "newest"):
            before -= 1
        if self._is(before, "about", "purpose") or self._is(before - 1, "purpose"):
            return False
        if before < 0 or (before == 0 and self._is(0, "follow_up")):
            rest = self.text[self.typed[stop - 1].end() :].lstrip('"” ')
            if rest[:1] in ":,?" or self._is(stop, "about"):
                return True
        return self._is(before, "in", "within") or self._is(stop, "says")

    def _is_a_title(self, start: int, stop: int) -> bool:
        """It is in quotes, or in words that the desk doesn't use of the Copom."""
        if self.text[: self.typed[start].start()].endswith(_QUOTES):
            return True
        words = [self._folded[n] for n in range(start, stop) if not self._is_date(n)]
        standings = {each.standing for each in read_query(" ".join(words), "pt", ()).concepts}
        is_copoms = standings & {"subjects", "policy"} or standings <= {"wording"}
        return len(words) > 1 and not is_copoms

    def _places(self, title: str) -> Iterator[tuple[int, int]]:
        wanted = _words_of(title)
        if wanted and wanted[0] in self._folded:
            for start in range(len(self._folded)):
                if self._folded[start : start + len(wanted)] == wanted:
                    yield start, start + len(wanted)

    def _is(self, place: int, *lists: str) -> bool:
        return 0 <= place < len(self._folded) and self._folded[place] in listed(*lists)

    def _is_date(self, place: int) -> bool:
        word = self._folded[place]
        return word.isdigit() or any(isinstance(key, int) for key in keys(word))

    def _said(self, start: int, stop: int) -> str:
        return " ".join(self._folded[start:stop])


@lru_cache(maxsize=4096)
def _words_of(title: str) -> list[str]:
    return _WORD.findall(fold(title))
