"""What reviewers have decided about constructs, and finding the words that they meant."""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints
from ucxn.corpus.batch import Batch
from ucxn.errors import UcxnError, counted, warn
from ucxn.layer.constructs import Construct, Elements
from ucxn.layer.labels import family_of, without_unit

ACCEPT, REJECT, SKIP = "accept", "reject", "skip"
MOST_NAMED = 20  # decisions that one warning lists


class Decision(NamedTuple):
    treebank: str
    sent_id: str
    hash: str  # empty in a row that someone typed
    anchor: int
    word: str
    construction: str
    elements: Elements
    rule: str = ""
    verdict: str = ""  # empty in a row of a sample that nobody has judged yet
    sample: str = ""
    reviewer: str = ""
    note: str = ""
    file: str = ""
    line: int = 0

    @property
    def construct(self) -> Construct:
        return Construct(self.anchor, self.construction, self.elements).without_units()

    @property
    def subject(self) -> tuple[str, Construct]:
        """The same for all decisions on one construct."""
        return self.hash or f"{self.treebank} {self.sent_id}", self.construct

    @property
    def hit(self) -> tuple[object, ...]:
        """The same for a rule's hit before and after its subtype or roles are renamed."""
        return self.subject[0], self.rule, _gist(self.construct)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


def sentence_hashes(batch: Batch, sentences: Ints) -> list[str]:
    """For each, a hash of its words and, after a hyphen, one of its sent_id: spreadsheets turn IDs into dates."""
    forms = batch.forms_of(sentences)
    ids = batch.meta("sent_id", sentences).tolist()
    return [
        "h" + _digest("\t".join(words), 12) + (f"-{_digest(sent_id, 6)}" if sent_id else "")
        for words, sent_id in zip(forms, ids, strict=True)
    ]


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(unicodedata.normalize("NFC", text).encode()).hexdigest()[:length]


def latest_verdicts(decisions: Iterable[Decision]) -> dict[str, str]:
    """Of decisions on one construct, each reviewer's last, unless that is a skip."""
    latest = {decision.reviewer: decision.verdict for decision in decisions if decision.verdict}
    return {reviewer: verdict for reviewer, verdict in latest.items() if verdict != SKIP}


def outcome(decisions: Iterable[Decision]) -> str | None:
    """What most reviewers say of one construct. None if nobody has decided, or they are tied."""
    votes = Counter(latest_verdicts(decisions).values())
    return None if votes[ACCEPT] == votes[REJECT] else votes.most_common(1)[0][0]


class Rulings(NamedTuple):
    """The decisions that apply to a batch, by construct, with nodes for words and without units."""

    decisions: dict[Construct, list[Decision]]
    placed: frozenset[int] = frozenset()  # their numbers
    changed: frozenset[int] = frozenset()  # of those whose sentence is there, with other words

    def accepted(self, matches: Collection[Construct]) -> list[Construct]:
        """With the units that the reviewer gave. Of two accepted wordings of a rule's hit, only the current one."""
        accepted = {c: decisions[-1] for c, decisions in self.decisions.items() if outcome(decisions) == ACCEPT}
        current = {decision.hit for construct, decision in accepted.items() if construct in matches and decision.rule}
        return [
            construct._replace(elements=_with_units(construct.elements, decision.elements))
            for construct, decision in accepted.items()
            if construct in matches or decision.hit not in current
        ]

    def on(self, construct: Construct) -> list[Decision]:
        """A rejection that lists no elements holds whatever they are."""
        bare = self.decisions.get(construct._replace(elements=()), [])
        return self.decisions.get(construct.without_units()) or (bare if outcome(bare) == REJECT else [])

    def rejects(self, construct: Construct) -> bool:
        return outcome(self.on(construct)) == REJECT

    def allows(self, match: Construct, lost: Iterable[Construct]) -> bool:
        """`lost` were judged on its anchor, and are no match any more. Their verdicts outlast a change of name."""
        if verdict := outcome(self.on(match)):
            return verdict == ACCEPT
        verdicts = ((other, outcome(self.decisions[other])) for other in lost if _is_reworded(match, other))
        # Fewer or other words may be just the correction that a rejection asked for.
        return not any(
            own == ACCEPT or (own and (_gist(match) == _gist(other) or not other.elements)) for other, own in verdicts
        )

    def is_among(self, accepted: Construct, labels: Iterable[Construct]) -> bool:
        """Whether one of the file's labels is this hit in other words. Who wrote a construct in meant that wording."""
        was_a_hit = any(decision.rule or decision.sample for decision in self.on(accepted))
        return was_a_hit and any(_is_reworded(label, accepted) for label in labels)

    def doubts(self, label: Construct, judged: Iterable[Construct]) -> bool:
        """Whether one of those `judged` on its anchor is this label in other words, and was rejected."""
        return not self.on(label) and any(self.rejects(other) and _is_reworded(label, other) for other in judged)


def _with_units(nodes: Elements, written: Elements) -> Elements:
    roles = {(word, without_unit(role)): role for word, role in written}
    return tuple((node, roles[key]) for (node, _), key in zip(nodes, sorted(roles), strict=True))


def _gist(construct: Construct) -> tuple[int, str, tuple[int, ...]]:
    """What stays the same when a rule gets another subtype or other names for its roles."""
    return construct.anchor, family_of(construct.name), tuple(sorted(_words(construct)))


def _words(construct: Construct) -> set[int]:
    return {node for node, _ in construct.elements} - {construct.anchor}


def _is_reworded(one: Construct, other: Construct) -> bool:
    """Whether two constructs on an anchor are one under another name or with other roles."""
    words, others = _words(one), _words(other)
    return family_of(one.name) == family_of(other.name) and (not words or not others or bool(words & others))


class Decisions:
    """A decision belongs to a sentence by its hash, and so still holds in a copy under another name."""

    def __init__(self, decisions: Sequence[Decision], files: Sequence[str] = ()) -> None:
        self.all, self.files = decisions, files
        self._by_id: dict[str, list[int]] = defaultdict(list)
        self._by_hash: dict[str, list[int]] = defaultdict(list)
        for number, decision in enumerate(decisions):
            self._by_id[decision.sent_id].append(number)
            self._by_hash[decision.hash].append(number)
        self._id_hashes = {decision.hash.partition("-")[2] for decision in decisions if decision.hash}

    def signature(self) -> str:
        """Reviewers are numbered, since one who is named after a sheet changes name with the working folder."""
        numbers = {name: number for number, name in enumerate(dict.fromkeys(d.reviewer for d in self.all))}
        return _digest(repr([(d.subject, numbers[d.reviewer], d.verdict) for d in self.all if d.verdict]), 10)

    def locate(self, batch: Batch, treebank: str) -> Rulings:
        sentences = np.arange(batch.sentence_count)
        ids = batch.meta("sent_id", sentences)
        if "" not in self._id_hashes:  # else any sentence may be meant
            sentences = sentences[ids.apply(self._may_be_meant, bool)]
        placed: dict[int, list[int]] = defaultdict(list)
        changed = set()
        rows = zip(sentences.tolist(), ids.take(sentences).tolist(), sentence_hashes(batch, sentences), strict=True)
        for sentence, sent_id, digest in rows:
            own = {*self._by_hash.get(digest, ()), *self._by_hash.get(digest.partition("-")[0], ())}
            for number in self._by_id.get(sent_id, ()) if sent_id else ():
                decision = self.all[number]
                if number in own or decision.treebank not in (treebank, ""):
                    continue
                if not decision.hash and _has_word(batch, sentence, decision):
                    own.add(number)
                else:
                    changed.add(number)
            for number in own:
                placed[number].append(sentence)
        decisions = defaultdict(list)
        for number in sorted(placed):
            for sentence in placed[number]:
                decisions[_with_nodes(batch, sentence, self.all[number])].append(self.all[number])
        return Rulings(dict(decisions), frozenset(placed), frozenset(changed))

    def warn_of_unused(self, placed: set[int], changed: set[int], saw_everything: bool) -> None:
        """No decision goes unused without a word."""
        judged = {number: d for number, d in enumerate(self.all) if d.verdict in (ACCEPT, REJECT)}
        by_subject = defaultdict(list)
        for number in sorted(placed & judged.keys()):
            by_subject[judged[number].subject].append(judged[number])
        unplaced = sorted(judged.keys() - placed)
        for cause, unused in (
            ("the words of the sentence have changed", [judged[n] for n in unplaced if n in changed]),
            (
                "the sentence is not in the input, or has another sent_id",
                [judged[n] for n in unplaced if n not in changed and saw_everything],
            ),
            ("reviewers are tied", [d for own in by_subject.values() if not outcome(own) for d in own]),
        ):
            _warn_of(unused, f"not applied, because {cause}")
        last = {decision.hit: decision for number, decision in judged.items() if number in placed}
        accepted = (own[-1] for own in by_subject.values() if outcome(own) == ACCEPT and own[-1].rule)
        _warn_of(
            [d for d in accepted if last[d.hit].verdict == REJECT and last[d.hit].subject != d.subject],
            "to accept applied, though the hit was later rejected in another wording. To take it out, reject here",
        )

    def _may_be_meant(self, sent_id: str | None) -> bool:
        return sent_id is not None and (sent_id in self._by_id or _digest(sent_id, 6) in self._id_hashes)


def _warn_of(decisions: Sequence[Decision], remark: str) -> None:
    if decisions:
        lines = [f"{d.place}: {d.treebank} {d.sent_id or d.hash} {d.construction}" for d in decisions[:MOST_NAMED]]
        lines += [f"and {len(decisions) - MOST_NAMED:,} more"] * (len(decisions) > MOST_NAMED)
        warn("\n  ".join([f"{counted(len(decisions), 'decision')} {remark}:", *lines]))


def _has_word(batch: Batch, sentence: int, decision: Decision) -> bool:
    node = batch.word(sentence, decision.anchor)
    return node >= 0 and batch.column("FORM", np.array([node])).tolist() == [decision.word]


def _with_nodes(batch: Batch, sentence: int, decision: Decision) -> Construct:
    def node(word: int) -> int:
        if (found := batch.word(sentence, word)) < 0:
            raise UcxnError(f"the sentence has no word {word}", decision.file, decision.line)
        return found

    anchor, name, elements = decision.construct
    return Construct(node(anchor), name, tuple((node(word), role) for word, role in elements))
