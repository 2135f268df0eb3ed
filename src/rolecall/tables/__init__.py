"""Rows of arguments, events and triples, and the filters that choose among them."""
