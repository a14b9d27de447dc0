"""calibration"""

from components import session

session.open_page("calibration", "")
