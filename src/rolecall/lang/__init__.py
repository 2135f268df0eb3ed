"""What is particular to a language, and the choice among languages."""
