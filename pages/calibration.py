"""Whether the stated confidence in a direction is honest."""

import streamlit as st

from components.calibration import choosing, comparison, diagrams
from components.common import session
from core.paths import ASSETS

session.open_page("Calibration", "When the Direction page says 80%, is it right 80% of the time?")
st.html(ASSETS / "styles" / "direction.css")
view = choosing.bar()

diagrams.summary(view)
diagrams.show(view)
comparison.provenance(view)

abstaining, testing = st.columns(2, border=True)
with abstaining:
    comparison.coverage(view)
with testing:
    comparison.mcnemar(view)
comparison.table(view)
