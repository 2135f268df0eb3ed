"""Error analysis, after He, Lee, Lewis and Zettlemoyer (2017), and its report."""
