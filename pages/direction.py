"""direction"""

from components import session

session.open_page("direction", "")
