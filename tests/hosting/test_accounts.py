import io
import os
import shutil

import pytest
from argon2 import PasswordHasher, profiles

from core.errors import InputError
from core.hosting import SESSION_SECONDS, Accounts, Logins, passwords
from core.paths import home
from tests.support import ROOT, command

PASSWORD = "plum harbour lantern"


class Clock:
    now = 1e9

    def __call__(self):
        return self.now


@pytest.fixture
def accounts(monkeypatch):
    monkeypatch.setattr(passwords, "_HASHER", PasswordHasher.from_parameters(profiles.CHEAPEST))
    accounts = Accounts(home())
    for name in ("ada", "bo"):
        accounts.add(name, PASSWORD)
    return accounts


def users(monkeypatch, *arguments, typed=PASSWORD):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed + "\n"))
    return command("users", *arguments)


def test_the_command_keeps_only_a_slow_salted_hash_that_the_operator_alone_can_read(monkeypatch, home):
    assert "no users yet" in command("users", "list").out
    for name in (" Zoë ", "bo@example.com"):
        assert users(monkeypatch, "add", name).code == 0
    file, (first, second) = home / "accounts.json", Accounts(home).all().values()
    assert PASSWORD not in file.read_text() and first.password_hash.startswith("$argon2id$v=19$m=65536,t=3,")
    assert first.password_hash[-40:] != second.password_hash[-40:]
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    assert Accounts(home).verified("ZOË", PASSWORD) == first
    assert [user["name"] for user in command("users", "list", "--json").json["users"]] == ["zoë", "bo@example.com"]


@pytest.mark.parametrize(
    ("arguments", "typed", "words"),
    [
        (("add", "cy"), "short", "10 to 200 characters"),
        (("add", "ADA"), PASSWORD, "already"),
        (("add", "../cy"), PASSWORD, "cannot be a user's name"),
        (("add",), PASSWORD, "No user is named"),
        (("reset", "cy"), PASSWORD, "no user called cy"),
        (("remove", "cy"), "", "no user called cy"),
    ],
)
def test_a_refused_change_changes_nothing(accounts, monkeypatch, arguments, typed, words):
    before, ran = accounts.all(), users(monkeypatch, *arguments, typed=typed)
    assert (ran.code, accounts.all()) == (2, before) and words in ran.err


def test_a_damaged_file_is_left_alone(accounts, monkeypatch, home):
    (home / "accounts.json").write_text("[{")
    assert "damaged" in users(monkeypatch, "add", "cy").err
    assert (home / "accounts.json").read_text() == "[{"


def test_a_reset_keeps_the_projects_and_a_namesake_does_not_inherit_them(accounts, monkeypatch):
    first = accounts.get("ada").id
    users(monkeypatch, "reset", "ada", typed="another long password")
    assert accounts.verified("ada", "another long password").id == first and not accounts.verified("ada", PASSWORD)
    assert first in users(monkeypatch, "remove", "ada").out
    assert accounts.add("ada", PASSWORD).id != first


@pytest.mark.parametrize("event", ["sign-out", "time", "reset", "removal"])
def test_a_session_ends(accounts, event):
    logins = Logins(accounts, clock := Clock())
    token = logins.begin("ada", PASSWORD, "desk")
    assert logins.account(token).name == "ada" and logins.account("") is None
    {
        "sign-out": lambda: logins.end(token),
        "time": lambda: setattr(clock, "now", clock.now + SESSION_SECONDS + 1),
        "reset": lambda: accounts.set_password("ada", PASSWORD),
        "removal": lambda: accounts.remove("ada"),
    }[event]()
    assert logins.account(token) is None


def test_changing_the_password_ends_only_the_other_sessions(accounts):
    logins = Logins(accounts)
    here, there = (logins.begin("ada", PASSWORD, desk) for desk in ("here", "there"))
    with pytest.raises(InputError, match="not your present password"):
        logins.change_password(here, "mistyped", "another long password")
    logins.change_password(here, PASSWORD, "another long password")
    assert logins.account(here) and not logins.account(there)


@pytest.fixture
def released(home):
    """A release's account, with its scrypt hash, and what signs in to it."""
    shutil.copytree(ROOT / "tests" / "released" / "accounts", home)
    return Accounts(home), "zoë@example.com", "a sample pass phrase ü"


def test_an_scrypt_hash_is_upgraded_at_the_next_sign_in(released, home):
    accounts, name, password = released
    logins, old = Logins(accounts), accounts.get(name)
    assert "is wrong" in refusal(logins, name, "mistyped", "desk") and accounts.get(name) == old
    first = logins.begin(name, password, "desk")
    new = accounts.get(name)
    assert new.id == old.id and new.password_hash.startswith("$argon2id$")
    assert os.name == "nt" or (home / "accounts.json").stat().st_mode & 0o077 == 0
    assert logins.account(logins.begin(name, password, "desk")) == logins.account(first) == new


def test_an_upgrade_does_not_undo_a_reset(released):
    accounts, name, password = released
    verified, reset = accounts.verified(name, password), accounts.set_password(name, PASSWORD)
    assert accounts.upgraded(verified, password) == verified and accounts.get(name) == reset


def test_an_upgrade_that_cannot_be_saved_does_not_stop_the_sign_in(released, home):
    accounts, name, password = released
    (home / "accounts.lock").mkdir()
    logins, old = Logins(accounts), accounts.get(name)
    assert logins.account(logins.begin(name, password, "desk")) == old == accounts.get(name)


@pytest.mark.parametrize("stored", ["", "$argon2id$cut", "32768:8:3:zz:00", "é"])
def test_a_damaged_hash_matches_no_password(stored):
    assert not passwords.matches("", stored) and not passwords.matches(PASSWORD, stored)


def refusal(logins, name, password, address):
    with pytest.raises(InputError) as refused:
        logins.begin(name, password, address)
    return str(refused.value)


@pytest.mark.parametrize("name", ["ada", "nobody"])
def test_wrong_passwords_bring_pauses_that_double_whether_or_not_the_name_exists(accounts, name):
    logins = Logins(accounts, clock := Clock())
    assert {refusal(logins, name, "mistyped", f"desk {n}") for n in range(5)} == {"The name or password is wrong."}
    for seconds in (5, 10, 20):
        assert f"in {seconds} seconds" in refusal(logins, name.upper(), PASSWORD, "elsewhere")
        clock.now += seconds
        assert "is wrong" in refusal(logins, name, "mistyped", "elsewhere")
    assert logins.begin("bo", PASSWORD, "elsewhere")
    clock.now += 40
    assert logins.begin("ada", PASSWORD, "elsewhere")


def test_one_address_is_slowed_across_names_but_not_for_signing_in_often(accounts):
    logins = Logins(accounts, Clock())
    assert all(logins.begin("ada", PASSWORD, "office") for _ in range(30))
    assert all("is wrong" in refusal(logins, f"name {n}", "mistyped", "office") for n in range(20))
    assert "Too many" in refusal(logins, "ada", PASSWORD, "office")
    assert logins.begin("ada", PASSWORD, "home")
