"""The feature-based labeller: Gildea and Jurafsky (2002); Punyakanok, Roth and Yih (2008)."""
