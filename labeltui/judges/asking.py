"""Divides a subject's labels and criteria into calls, and fits each call's evidence."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from string import ascii_uppercase

from labeltui.evidence.scope import choose_arguments, sample_across_children
from labeltui.judges import counting, prompt
from labeltui.judges.ballot import AXES_SCHEMA, AXES_TOKENS, Ballot, BallotLabel
from labeltui.judges.protocol import LabelToJudge
from labeltui.judges.request import Request, chat
from labeltui.model.ids import digest
from labeltui.model.judge import AxesFrom, JudgeConfig, Mode
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.rubric import Criterion, Rubric
from labeltui.model.tree import Axis, Cluster, Tree
from labeltui.model.verdict import context_of

_FEWEST_ARGUMENTS = 3
_ARGUMENTS_FOR_A_SET = 120


def shuffled_entries(lineup: Lineup, seed: int) -> dict[str, list[Entry]]:
    """For each subject, its entries in the order in which a judge sees them.

    Subjects with k distinct labels are taken k at a time. Each such block gets a random order,
    rotated by one for each subject, so that every arm is in every place equally often.
    """
    orders = {}
    turns: Counter[int] = Counter()
    for subject in sorted(lineup.subjects.values(), key=lambda subject: subject.is_set):
        groups = sorted(lineup.distinct(subject), key=lambda group: min(e.arm.id for e in group))
        block, turn = divmod(turns[len(groups)], len(groups))
        turns[len(groups)] += 1
        Random(digest(seed, len(groups), block)).shuffle(groups)
        orders[subject.key] = [e for group in groups[turn:] + groups[:turn] for e in group]
    return orders


def items_to_ask(
    entries: Sequence[Entry], wanted: Callable[[Entry], Sequence[Criterion]]
) -> list[LabelToJudge]:
    """Drop repeated questions. A repeated wording is asked only about its other siblings."""
    asked = set()
    items = []
    for entry in entries:
        questions = {(entry.wording, context_of(entry, c), c.id): c for c in wanted(entry)}
        if criteria := [criterion for key, criterion in questions.items() if key not in asked]:
            items.append(LabelToJudge(entry, criteria))
        asked |= set(questions)
    return items


def calls_for(config: JudgeConfig, items: Sequence[LabelToJudge]) -> Iterator[list[LabelToJudge]]:
    def part(criterion: Criterion) -> str:
        alone = config.mode is Mode.PER_CRITERION or criterion.id in config.separate
        return criterion.id if alone else ""

    for group in [[item] for item in items] if config.mode is Mode.POINTWISE else [list(items)]:
        for name in dict.fromkeys(part(c) for item in group for c in item.criteria):
            parts = ((entry, [c for c in criteria if part(c) == name]) for entry, criteria in group)
            yield [LabelToJudge(entry, criteria) for entry, criteria in parts if criteria]


@dataclass(frozen=True, eq=False)
class JudgeQuestion:
    """One call. With no items, it asks only for the cluster's axes."""

    config: JudgeConfig
    tree: Tree
    subject: Subject
    items: Sequence[LabelToJudge] = ()
    rubric: Rubric | None = None
    axes: Mapping[str, Sequence[Axis]] | None = None
    """Those to show, by cluster key."""
    most: int | None = None
    """How many arguments of a cluster fit the window, where not all of the scope does."""

    def within(self, tokens: int) -> "JudgeQuestion | None":
        """The question with as many arguments as fit, or the fewest. None if it cannot shrink."""
        low, high = _FEWEST_ARGUMENTS, max(len(shown) for shown in self._shown.values()) - 1
        if high < low:
            return None
        while low < high:
            middle = (low + high + 1) // 2
            fits = replace(self, most=middle).request.tokens <= tokens
            low, high = (middle, high) if fits else (low, middle - 1)
        return replace(self, most=low)

    @property
    def _counted(self) -> bool:
        """A count has no verdict for each criterion, and so no probability of one."""
        asked = ([criterion.id for criterion in item.criteria] for item in self.items)
        counts = bool(self.rubric and self.rubric.counted and self.subject.cluster)
        return counts and not self.config.llm.logprobs and any(map(counting.is_counted, asked))

    @property
    def _limit(self) -> int | None:
        cluster, most = self.subject.cluster, counting.MOST_ARGUMENTS
        large = cluster and cluster.size > most and self.config.scope == "all"
        return self.most or (most if large and self._counted else None)

    @cached_property
    def _shown(self) -> Mapping[Cluster, Sequence[int]]:
        config, tree, cluster = self.config, self.tree, self.subject.cluster
        if cluster is None:
            clusters = tree.levels[self.subject.level]
            count = self.most or min(5, max(1, _ARGUMENTS_FOR_A_SET // len(clusters)))
            return {c: sample_across_children(tree, c, count, config.seed) for c in clusters}
        if self._limit and config.scope == "all":
            return {cluster: sample_across_children(tree, cluster, self._limit, config.seed)}
        most = self.most or config.count
        return {cluster: choose_arguments(tree, cluster, config.scope, most, config.seed)}

    @cached_property
    def ballot(self) -> Ballot:
        places: dict[str, int] = {}
        slots = []
        for number, (entry, criteria) in enumerate(self.items):
            place = None if entry.wording in places else len(places)
            places.setdefault(entry.wording, len(places))
            letter = ascii_uppercase[number % 26] * (1 + number // 26)
            contexts = {criterion.id: context_of(entry, criterion) for criterion in criteria}
            slots.append(BallotLabel(letter, entry.wording, contexts, place))
        cluster, weighted = self.subject.cluster, bool(self.rubric and self.rubric.weighted)
        if cluster is None:
            return Ballot(slots=slots, weighted=weighted, evidence="random", size=0)
        shown = self._shown[cluster]
        return Ballot(
            slots=slots,
            weighted=weighted,
            evidence=f"{len(shown)} of {cluster.size}" if self._limit else self.config.scope,
            size=cluster.size,
            sample=shown if len(shown) < cluster.size else None,
            with_axes=self.config.axes is AxesFrom.REPLY and not self._counted,
            counted=self._counted,
        )

    @cached_property
    def request(self) -> Request:
        config, ballot = self.config, self.ballot
        material = "\n".join([*prompt.question_block(self.tree), *self._blocks()])
        if not self.items:
            return Request(config.llm, chat(prompt.AXES_PROMPT, material), AXES_SCHEMA, AXES_TOKENS)
        asked = dict.fromkeys(criterion for item in self.items for criterion in item.criteria)
        criteria = prompt.criteria_text(ballot, asked)
        if config.mode is Mode.PER_CRITERION or config.separate:
            # Endpoints charge less for an opening that they have seen, so what differs goes last.
            material, criteria = f"{material}\n\n{criteria}", ""
        opening = config.prompt or prompt.bundled_prompt(self.rubric)
        labels = " ".join(item.entry.label.text for item in self.items)
        instructions = prompt.instructions(opening, config.example_text, ballot, criteria, labels)
        messages = chat(instructions, material)
        return Request(config.llm, messages, ballot.schema(), ballot.reply_tokens)

    def _blocks(self) -> Iterator[str]:
        tree, cluster, axes = self.tree, self.subject.cluster, self.axes or {}
        entries = [item.entry for item in self.items]
        if cluster is None:
            for number, (each, shown) in enumerate(self._shown.items(), 1):
                yield prompt.cluster_block(tree, number, each, axes.get(each.key, ()), shown)
            yield from prompt.set_blocks(self.ballot, entries)
            return
        yield prompt.arguments_block(tree, cluster, self._shown[cluster])
        if axes.get(cluster.key):
            yield prompt.axes_block(axes[cluster.key], self._shown[cluster])
        yield from prompt.label_blocks(tree, self.ballot, entries)
