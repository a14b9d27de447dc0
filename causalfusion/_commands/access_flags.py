"""The flags that decide who may reach the app."""

import argparse
import re
import socket
from pathlib import Path
from typing import TYPE_CHECKING

from . import progress

if TYPE_CHECKING:
    from core.hosting import Policy

EVERY_ADDRESS = ("0.0.0.0", "::")


def add_access_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("serving a team (one of the first three is needed beyond loopback)")
    way = group.add_mutually_exclusive_group().add_argument
    way("--passwords", action="store_true", help="people sign in with the accounts of 'causalfusion users'")
    way("--oidc", type=Path, metavar="FILE", help="people sign in with the identity provider that this TOML file names")
    way("--no-sign-in", action="store_true", help="everyone who can reach the app shares all its projects")
    for flag, kind, metavar, text in (
        ("--allow-host", host_name, "NAME", "a name by which browsers reach the app"),
        ("--allow-email", _email, "ADDRESS", "with --oidc, let in only this verified address or @domain"),
    ):
        group.add_argument(
            flag, type=kind, action="append", default=[], metavar=metavar, help=f"{text}; may be repeated"
        )


def policy_from(arguments: argparse.Namespace) -> "Policy":
    """Refuses a start that would share the app without a decision on sign-in."""
    from core.errors import InputError
    from core.hosting import Accounts, Policy, SignIn, is_hosted, is_loopback, provider_redirect
    from core.paths import home

    sign_in = SignIn.PASSWORD if arguments.passwords else SignIn.OIDC if arguments.oidc else SignIn.NONE
    shared = [name for name in (arguments.host, *arguments.allow_host) if not is_loopback(name)]
    if shared and not (sign_in or arguments.no_sign_in):
        raise InputError(
            f"With no sign-in, anyone who reaches {shared[0]} could open every project. "
            "Add --passwords or --oidc FILE, or waive it with --no-sign-in."
        )
    if arguments.allow_email and not arguments.oidc:
        raise InputError("--allow-email applies to an identity provider. Add --oidc FILE, or leave it out.")
    if arguments.passwords and not Accounts(home()).all():
        raise InputError("Nobody could sign in, as there are no users. Add one with 'causalfusion users add NAME'.")

    if arguments.host in EVERY_ADDRESS:
        shared += _own_names()
    if arguments.oidc:
        shared.append(str(provider_redirect(arguments.oidc).hostname))
        if not arguments.allow_email:
            progress("Everyone whom the identity provider accepts can sign in. --allow-email narrows that.")
    if arguments.no_sign_in:
        progress("There is no sign-in: everyone who can reach the app can open, change and delete every project.")
    hosted = bool(sign_in or arguments.no_sign_in or is_hosted())
    return Policy(hosted, sign_in, tuple(dict.fromkeys(shared)), tuple(arguments.allow_email))


def _own_names() -> list[str]:
    import psutil

    found = [entry for entries in psutil.net_if_addrs().values() for entry in entries]
    addresses = [
        entry.address.partition("%")[0] for entry in found if entry.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return [socket.gethostname().lower(), *addresses]


def host_name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9_.-]+|[0-9a-f]*(:[0-9a-f]*){2,}", name := text.lower().strip("[]").rstrip(".")):
        raise argparse.ArgumentTypeError(f"'{text}' is not a name such as causal.example.com, with no scheme or port")
    return name


def _email(text: str) -> str:
    if not re.fullmatch(r"[^@\s*]*@[^@\s*]+", text):
        raise argparse.ArgumentTypeError(f"'{text}' is neither an address nor a domain such as @example.com")
    return text.lower()
