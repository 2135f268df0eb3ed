"""English: its tokens, sentences and layout."""
