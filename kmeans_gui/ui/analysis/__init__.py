"""Panels that draw the analyses: which k, what each cluster is, and whether to trust them."""
