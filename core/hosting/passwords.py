"""Password hashes: Argon2id, and the scrypt ones that earlier releases stored."""

import hashlib
import hmac
import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

_HASHER = PasswordHasher()
_ARGON2 = "$argon2"
_hashing = threading.Lock()
"""One hash at a time, so that many attempts cannot take all the memory and every core."""


def hashed(password: str) -> str:
    with _hashing:
        return _HASHER.hash(_secret(password))


def matches(password: str, stored: str) -> bool:
    """With no ``stored`` hash, it takes as long as a wrong password."""
    if not stored:
        hashed(password)
        return False
    try:
        with _hashing:
            if stored.startswith(_ARGON2):
                return _HASHER.verify(stored, _secret(password))
            n, r, p, salt, expected = stored.split(":")
            cost = {"n": int(n), "r": int(r), "p": int(p), "maxmem": 2**30}
            found = hashlib.scrypt(_secret(password), salt=bytes.fromhex(salt), **cost)
            return hmac.compare_digest(found, bytes.fromhex(expected))
    except (VerificationError, ValueError):
        return False


def is_outdated(stored: str) -> bool:
    return not stored.startswith(_ARGON2) or _HASHER.check_needs_rehash(stored)


def _secret(password: str) -> bytes:
    return unicodedata.normalize("NFKC", password).encode(errors="replace")
