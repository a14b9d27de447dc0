"""Who may reach the app. The command decides it, and puts it in the environment, where worker processes see it too."""

import ipaddress
import os
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlsplit

_HOSTED, _SIGN_IN, _HOSTS, _EMAILS = (f"CAUSALFUSION_{name}" for name in ("HOSTED", "SIGN_IN", "HOSTS", "EMAILS"))
IDENTITY_HEADERS = ("x-causalfusion-id", "x-causalfusion-name")
"""In these the app's gate tells Streamlit who is calling. Those that a caller sends are dropped."""


class SignIn(StrEnum):
    NONE = ""
    PASSWORD = "password"
    OIDC = "oidc"


@dataclass(frozen=True)
class Policy:
    hosted: bool = False
    sign_in: SignIn = SignIn.NONE
    hosts: tuple[str, ...] = ()
    """The app's names besides those of loopback, in lower case."""
    emails: tuple[str, ...] = ()
    """With OIDC, the addresses and ``@domains`` that are let in. Without any, the provider alone decides."""

    def apply(self) -> None:
        """Make this the policy of the process."""
        os.environ[_HOSTED] = "1" if self.hosted else ""
        os.environ.update({_SIGN_IN: self.sign_in, _HOSTS: " ".join(self.hosts), _EMAILS: " ".join(self.emails)})

    def answers_to(self, host_header: str) -> bool:
        """A page elsewhere can point its own name at this machine, but the browser then sends that name."""
        try:
            address = urlsplit(f"//{host_header}")
        except ValueError:
            return False
        name = (address.hostname or "").rstrip(".")
        plain = address.netloc == host_header and "@" not in host_header
        return plain and (is_loopback(name) or name in self.hosts)


def policy() -> Policy:
    sign_in = SignIn(os.environ.get(_SIGN_IN, ""))
    hosts, emails = (tuple(os.environ.get(name, "").split()) for name in (_HOSTS, _EMAILS))
    return Policy(bool(os.environ.get(_HOSTED) or sign_in), sign_in, hosts, emails)


def is_hosted() -> bool:
    """Whether the people who use the app may be others than the operator who started it."""
    return policy().hosted


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
