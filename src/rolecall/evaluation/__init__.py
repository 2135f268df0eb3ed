"""Scoring, significance and error analysis."""
