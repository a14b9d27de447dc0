"""Everything that works without Streamlit.

These packages serve the app and the commands. They are private to CausalFusion and change between releases; the
stable interfaces are the commands, their JSON, the API in ``causalfusion`` and the saved files. Each package's
``__init__`` imports what the others may use. Imports within ``core`` are relative, because an installed copy lives at
``causalfusion.core``.
"""
