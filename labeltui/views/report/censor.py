"""Keeps withheld texts and personal details out of the report, which is passed around."""

from collections.abc import Iterable, Sequence

from labeltui.evidence.masking import Mask, details_in, secrets_of, with_bare_names, without_details
from labeltui.model.change import ChangeAction
from labeltui.model.tree import Cluster, Origin, Tree
from labeltui.study import fixing
from labeltui.study.core import Study


class Censor:
    """What is hidden in any arm is hidden everywhere. A name that was kept is hidden too."""

    def __init__(self, study: Study) -> None:
        secrets, details = set[str](), set[str]()
        self._now: dict[str, str | None] = {}
        self._flagged: set[str] = set()
        arms = [arm for arm in study.arms() if arm.origin is not Origin.FIXES]
        for arm in arms:
            for change, text, *_ in fixing.all_change_stories(study, arm):
                if change.action in (ChangeAction.WITHHOLD, ChangeAction.REDACT):
                    secrets |= secrets_of(change.was, text or None)
                    self._now[change.was] = text or None
        for arm in {arm.tree: arm for arm in arms}.values():
            texts = study.tree(arm.tree).arguments
            for own in fixing.flagged_in(study, arm).values():
                self._flagged.update(texts[index] for index in own)
        labels = {part for arm in study.arms() for label in arm.labels.values() for part in label}
        for text in (*self._flagged, *labels):
            details.update(with_bare_names(details_in(text)))
        self._mask = Mask({*secrets, *details, *_surnames(details)})

    def __call__(self, text: str) -> str:
        """For a text that a person or a model wrote."""
        return without_details(self._mask.over(text))

    def known(self, text: object) -> str:
        """For our own sentences, which quote labels and name reviewers."""
        return self._mask.over(str(text))

    def quotable(self, tree: Tree, cluster: Cluster) -> Sequence[str | None]:
        """By position, each argument as it is published. None if it is withheld."""
        return [self._now.get(text, text) for text in tree.texts(cluster)]

    def hides_any(self, tree: Tree, cluster: Cluster) -> bool:
        """If so, a judge's reasons are not printed: they may retell what is hidden."""
        return any(text in self._now or text in self._flagged for text in tree.texts(cluster))


def _surnames(details: Iterable[str]) -> set[str]:
    words = (detail.split() for detail in details)
    return {own[-1] for own in words if len(own) > 1 and own[-1].isalpha() and len(own[-1]) > 1}
