"""Rolesets, their aliases and the descriptions of their roles."""
