"""`WATCHER_KEY`: it encrypts the subscribers, and signs what we must know again when it comes back by mail."""

import hashlib
import hmac
import os
import zlib
from functools import cache

from watcher.errors import UsageError
from watcher.notify.settings import variable

_SHORTEST = 16
_NONCE = 12
_HOW = "Make one with `openssl rand -base64 32`, and keep a copy."


class WrongKey(UsageError):
    def __init__(self) -> None:
        super().__init__(
            "WATCHER_KEY is not the key that the subscribers were stored under, so they were left as they are. "
            "Set it to that key."
        )


class Key:
    def __init__(self, secret: str) -> None:
        # The branch may be public, so guessing a weak key is made slow.
        keys = hashlib.scrypt(os.fsencode(secret), salt=b"watcher-subscribers", n=2**14, r=8, p=1, dklen=64)
        self._encrypting, self._signing = keys[:32], keys[32:]

    def sign(self, purpose: str, *facts: str, length: int = 24) -> str:
        return hmac.digest(self._signing, "\0".join((purpose, *facts)).encode(), "sha256").hex()[:length]

    def verify(self, signature: str, purpose: str, *facts: str) -> bool:
        return hmac.compare_digest(signature.lower().encode(), self.sign(purpose, *facts).encode())

    def seal(self, data: bytes) -> bytes:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        nonce = os.urandom(_NONCE)
        return nonce + AESGCM(self._encrypting).encrypt(nonce, zlib.compress(data), None)

    def unseal(self, sealed: bytes) -> bytes:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        try:
            return zlib.decompress(AESGCM(self._encrypting).decrypt(sealed[:_NONCE], sealed[_NONCE:], None))
        except (InvalidTag, ValueError):
            raise WrongKey from None


def has_key() -> bool:
    return bool(variable("WATCHER_KEY"))


def load_key() -> Key:
    secret = variable("WATCHER_KEY")
    if not secret:
        raise UsageError(f"WATCHER_KEY is not set, and subscribers are stored under it. Is there none yet? {_HOW}")
    if len(secret) < _SHORTEST:
        raise UsageError(f"WATCHER_KEY needs at least {_SHORTEST} characters. Is there none yet? {_HOW}")
    return _derived(secret)


_derived = cache(Key)
