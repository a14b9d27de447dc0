"""List, add and remove the people who sign in with a password, or reset one's password."""

import argparse
import getpass
import sys

from . import Output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("list", "add", "reset", "remove"))
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help="the password is asked for, or read from standard input"
    )


def run(arguments: argparse.Namespace) -> Output:
    from core.errors import InputError
    from core.hosting import Accounts
    from core.paths import home

    accounts, action, name = Accounts(home()), arguments.action, arguments.name
    if action == "list":
        listing = [f"{account.name}  {home() / 'users' / account.id}" for account in accounts.all().values()]
        text = "\n".join(listing) or "There are no users yet. Add one with 'causalfusion users add NAME'."
    elif not name:
        raise InputError(f"No user is named. Run 'causalfusion users {action} NAME'.")
    elif action == "add":
        text = f"Added {accounts.add(accounts.checked_name(name), _password()).name}."
    elif action == "reset":
        text = (
            f"{accounts.set_password(accounts.get(name).name, _password()).name} has a new password and is signed out."
        )
    else:
        gone = accounts.remove(name)
        text = f"Removed {gone.name}. Any projects of theirs are still in {home() / 'users' / gone.id}."
    return Output(text, {"users": [{"name": account.name, "id": account.id} for account in accounts.all().values()]})


def _password() -> str:
    """Never an argument, which the shell's history and the list of processes would show."""
    from core.errors import InputError

    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        password, again = getpass.getpass("Password: "), getpass.getpass("Again: ")
    except EOFError as error:
        raise InputError("No password was given. Nothing was changed.") from error
    if password != again:
        raise InputError("The two passwords differ. Nothing was changed; run the command again.")
    return password
