"""The canvas, charts and panels that pages arrange. Private to CausalFusion."""
