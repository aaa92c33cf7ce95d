"""Matching the names in one file to those in another. Punctuation always counts: `TT` is not `T-T`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from twostep.errors import InputError


def gene_key(name: str) -> str:
    """DepMap writes `TP53 (7157)`."""
    return re.sub(r" \(\d+\)$", "", name).casefold()


def examples(names: Iterable[str], count: int = 4) -> str:
    return ", ".join(repr(str(name)[:40]) for name in list(dict.fromkeys(filter(None, names)))[:count])


class Known:
    """The names that a file is expected to use.

    `aliases` lead to the name that the cohort keeps; `others` are only recognised. `what` describes both.
    """

    def __init__(
        self,
        what: str,
        aliases: Mapping[str, str],
        others: Iterable[str] = (),
        key: Callable[[str], str] = str.casefold,
    ) -> None:
        self.what, self.aliases, self.key = what, aliases, key
        self.names = [*filter(None, others), *aliases]
        self.keys = set(map(key, self.names))

    def __contains__(self, label: str) -> bool:
        return self.key(label) in self.keys

    def count(self, labels: Iterable[str]) -> int:
        return sum(label in self for label in set(labels))

    def resolve(self, labels: Sequence[str]) -> list[str]:
        """Another letter case matches only where it can mean one thing. Unknown labels stay as they are."""
        meanings = defaultdict(set)
        for alias, name in self.aliases.items():
            meanings[self.key(alias)].add(name)
        spellings = Counter(map(self.key, set(labels)))

        def resolved(label: str) -> str:
            names = meanings[key := self.key(label)]
            return self.aliases.get(label, next(iter(names)) if len(names) == spellings[key] == 1 else label)

        return list(map({label: resolved(label) for label in set(labels)}.__getitem__, labels))

    def mismatch(self, path: Path, axes: Iterable[Sequence[str]]) -> InputError:
        found = "; ".join(filter(None, map(examples, axes)))
        return InputError(
            f"{path}: 0 of its names match {self.what}. It has {found}; expected are names such as "
            f"{examples(self.names)}. Use the same kind of id on both sides, with the same punctuation."
        )


def commonest_spellings(labels: Iterable[str] | Mapping[str, int]) -> dict[str, str]:
    """From each label to the commonest of those that differ from it in letter case alone. Takes counts too."""
    counts, best = Counter(labels), dict[str, str]()
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        best.setdefault(label.casefold(), label)
    return {label: best[label.casefold()] for label in counts}


def shared_spellings(files: Sequence[Sequence[str]]) -> dict[str, str]:
    """One spelling for each sample, except where a file itself tells two samples apart by letter case."""
    distinct = {key for ids in files for key, count in Counter(map(str.casefold, ids)).items() if count > 1}
    spellings = commonest_spellings(sample for ids in files for sample in ids)
    return {sample: sample if sample.casefold() in distinct else best for sample, best in spellings.items()}
