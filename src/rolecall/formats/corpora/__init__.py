"""The formats of annotated corpora, most with a row a token."""
