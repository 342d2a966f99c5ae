"""Tells the costs that a change added from those that it only moved or reworded."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence

from ripwire_action.model.symbols import Cost

Key = Callable[[Cost], Hashable | None]


def match_costs(
    before: Sequence[Cost], after: Sequence[Cost], keys: Sequence[tuple[Key, Key]]
) -> Mapping[int, Cost]:
    """For each place in `after`, the same cost at base. Each pair of keys takes what the last one left."""
    matched: dict[int, Cost] = {}
    left = list(before)
    for base_key, head_key in keys:
        waiting: dict[Hashable, deque[Cost]] = defaultdict(deque)
        for cost in left:
            waiting[base_key(cost)].append(cost)
        for place, cost in enumerate(after):
            if place not in matched and (queue := waiting.get(head_key(cost))):
                matched[place] = queue.popleft()
        left = [cost for queue in waiting.values() for cost in queue]
    return matched
