"""LISA, and SA without its syntax: Strubell, Verga, Andor, Weiss and McCallum (2018)."""
