"""CausalFusion: a table and domain knowledge in, a tested causal graph out."""
