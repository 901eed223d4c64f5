"""Stored corpora: their sentences and log, and the one way to change them."""
