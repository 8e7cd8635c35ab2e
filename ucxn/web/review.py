"""One reviewer's way through the random order. The file of decisions is the only state, so tabs and restarts agree."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ucxn.errors import UcxnError, counted, warn
from ucxn.layer.decisions import ACCEPT, REJECT, SKIP, Decision
from ucxn.layer.labels import is_selected, split_names
from ucxn.layer.sheets import add_decisions, remove_decision, stored_decisions
from ucxn.run import Runner
from ucxn.verbs.intervals import Interval, proportion
from ucxn.verbs.judged import WHY_LEFT_OUT, Drawn, random_part
from ucxn.verbs.sampling import Candidate, Sample, draw, sample_name
from ucxn.web.workbench import Workbench

FIRST_DRAW = 500


class Standing(NamedTuple):
    candidate: Candidate | None  # None when all are done
    hits: int
    verdicts: Counter[str | None]
    precision: Interval | None


def key_of(candidate: Candidate) -> str:
    return repr(candidate.decision().subject)


class Review:
    def __init__(self, workbench: Workbench, reviewer: str, seed: int) -> None:
        self.workbench, self.reviewer, self.seed = workbench, reviewer, seed
        self._samples: dict[str, tuple[str, Sample]] = {}  # by --only, with the signature of the patterns
        self._shown: dict[str, Candidate] = {}
        self._drawing = threading.Lock()

    def standing(self, only: str, runner: Runner) -> Standing:
        decisions = defaultdict(list)
        for decision in stored_decisions(self._file):
            decisions[decision.subject].append(decision)
        _, candidates, hits = self._sample(only, len(decisions) + 1, runner)
        order = [
            Drawn(c.treebank, (n,), decisions[c.hash, c.construct.without_units()]) for n, c in enumerate(candidates)
        ]
        waiting = (c for c, drawn in zip(candidates, order, strict=True) if not any(map(self._is_own, drawn.decisions)))
        if candidate := next(waiting, None):
            self._shown[key_of(candidate)] = candidate
        fair = random_part(order, self.seed)
        self._warn_of_lapsed(only, chain(*decisions.values()), fair)
        verdicts = Counter(drawn.verdict for drawn in fair)
        reviewed = verdicts[ACCEPT] + verdicts[REJECT]
        return Standing(candidate, hits, verdicts, proportion(verdicts[ACCEPT], reviewed) if reviewed else None)

    def decide(self, key: str, verdict: str, note: str) -> bool:
        """Says whether that was news: another tab may have said the same."""
        return bool(add_decisions(self._file, [self._decision(key, verdict, note)]))

    def undo(self, key: str, verdict: str, note: str) -> None:
        if not remove_decision(self._file, self._decision(key, verdict, note)):
            raise UcxnError("that decision is no longer there", str(self._file))

    @property
    def _file(self) -> Path:
        if self.workbench.decisions is None:
            raise UcxnError("reviewing needs a file for the decisions. Start again with --decisions decisions.tsv.")
        return self.workbench.decisions

    def _warn_of_lapsed(self, only: str, decisions: Iterable[Decision], fair: list[Drawn]) -> None:
        used, names = {decision for drawn in fair for decision in drawn.decisions}, split_names(only)
        own = (d for d in decisions if self._is_own(d) and d.sample == sample_name(self.seed) and d not in used)
        if lapsed := sum(is_selected(decision.construction, names) for decision in own):
            warn(f"{counted(lapsed, 'earlier verdict')} left out of these figures: {WHY_LEFT_OUT}")

    def _is_own(self, decision: Decision) -> bool:
        return bool(decision.verdict and decision.sample) and decision.reviewer == self.reviewer

    def _decision(self, key: str, verdict: str, note: str) -> Decision:
        if key not in self._shown or verdict not in (ACCEPT, REJECT, SKIP):
            raise UcxnError("this is no verdict on a candidate that was shown. Reload the page.")
        judgement = {"verdict": verdict, "sample": sample_name(self.seed), "reviewer": self.reviewer, "note": note}
        return self._shown[key].decision(**judgement)

    def _sample(self, only: str, size: int, runner: Runner) -> Sample:
        with self._drawing, self.workbench.census(runner, only) as census:
            signature, sample = self._samples.get(only, ("", None))
            is_current = signature == census.signature("")
            if sample is None or not is_current or len(sample.candidates) < min(size, sample.population):
                sample = draw(census, max(2 * size, FIRST_DRAW), self.seed)
                self._samples[only] = census.signature(""), sample
            return sample
