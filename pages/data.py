"""data"""

from components import session

session.open_page("data", "")
