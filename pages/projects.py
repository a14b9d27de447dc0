"""projects"""

from components import session

session.open_page("projects", "")
