"""The default system: one encoding a sentence, then a light pass for each predicate."""
