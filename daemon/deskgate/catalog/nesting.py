"""How deep JSON goes. What is too deep would overflow the stack of whatever reads it next."""

from typing import Any

from deskgate import limits


def nests_too_deeply(*values: Any) -> bool:
    level = list(values)
    for _ in range(limits.NESTING_LEVELS):
        level = [
            child
            for value in level
            if isinstance(value, dict | list)
            for child in (value.values() if isinstance(value, dict) else value)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True
