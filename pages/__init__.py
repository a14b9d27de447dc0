"""The pages of the app. Each arranges components and holds no logic. Private to CausalFusion."""
