"""The saved projects."""

from components.common import session
from components.projects import project_list

session.open_page("Projects", "Every change is saved as you make it. Open, copy or share your work here.")
project_list.toolbar()
project_list.everything()
