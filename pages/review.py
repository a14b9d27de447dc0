"""review"""

from components import session

session.open_page("review", "")
