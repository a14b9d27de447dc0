"""Serving a team: who may come in, and for whom the current work is done."""

from .access_policy import IDENTITY_HEADERS, Policy, SignIn, is_hosted, is_loopback, policy
from .accounts import Account, Accounts
from .acting_user import acting_as, find_user_with, user
from .logins import SESSION_SECONDS, Logins
from .oidc import oidc_account, provider_redirect
