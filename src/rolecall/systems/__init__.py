"""The table of systems, and a folder for each."""
