"""The syntax-agnostic dependency labeller of Marcheggiani, Frolov and Titov (2017)."""
