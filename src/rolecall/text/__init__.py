"""Sentences, tokens and word pieces."""
