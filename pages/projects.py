"""The saved projects."""

from components import project_list, session

session.open_page("Projects", "Every change is saved as you make it. Open, copy or share your work here.")
project_list.toolbar()
project_list.everything()
