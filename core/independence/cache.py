"""A bounded cache that threads can share."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Cache(Generic[Key, Value]):
    """Forgets what was used least recently once the sizes add up to more than ``capacity``. Pickles as empty."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._used = capacity, 0
        self._entries: OrderedDict[Key, tuple[Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return Cache, (self._capacity,)

    def get(self, key: Key) -> Value | None:
        return self.find([key]).get(key)

    def find(self, keys: Iterable[Key]) -> dict[Key, Value]:
        """Those of the keys that are held, with their values."""
        found = {}
        with self._lock:
            for key in keys:
                if entry := self._entries.get(key):
                    self._entries.move_to_end(key)
                    found[key] = entry[0]
        return found

    def put(self, key: Key, value: Value, size: int = 1) -> None:
        with self._lock:
            if old := self._entries.pop(key, None):
                self._used -= old[1]
            self._entries[key] = value, size
            self._used += size
            while self._used > self._capacity:
                self._used -= self._entries.popitem(last=False)[1][1]
