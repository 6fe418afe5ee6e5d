"""YAML without two traps: a repeated key that silently wins, and aliases that multiply."""

import yaml

_MOST_REPEATED_CHARACTERS = 1_000_000
_MERGE = "tag:yaml.org,2002:merge"


class RepeatedKeyError(yaml.MarkedYAMLError):
    """`problem` is the key."""


class TooManyAliasesError(yaml.MarkedYAMLError):
    pass


class _Loader(yaml.SafeLoader):
    def __init__(self, stream: str | bytes) -> None:
        super().__init__(stream)
        self._sizes: dict[yaml.Node, int] = {}
        self._repeated = 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        node = super().compose_node(parent, index)
        if isinstance(event, yaml.AliasEvent):
            # A node that has no size yet is still open: the alias stands inside it.
            self._repeated += self._sizes.get(node, _MOST_REPEATED_CHARACTERS)
            if self._repeated >= _MOST_REPEATED_CHARACTERS:
                raise TooManyAliasesError(problem_mark=event.start_mark)  # type: ignore[arg-type]
        elif isinstance(node, yaml.MappingNode):
            _refuse_repeats([key for key, _ in node.value])
            self._sizes[node] = 1 + sum(self._sizes[each] for pair in node.value for each in pair)
        elif isinstance(node, yaml.SequenceNode):
            self._sizes[node] = 1 + sum(self._sizes[each] for each in node.value)
        else:
            self._sizes[node] = 1 + len(node.value)
        return node


def _refuse_repeats(keys: list[yaml.Node]) -> None:
    seen = set()
    for key in (key for key in keys if isinstance(key, yaml.ScalarNode) and key.tag != _MERGE):
        if key.value in seen:
            raise RepeatedKeyError(problem=key.value, problem_mark=key.start_mark)
        seen.add(key.value)


def parse_yaml(text: str | bytes) -> object:
    return yaml.load(text, _Loader)
