"""The English words that triples are made by."""

AND = ("and", "&")
ARTICLE = "the"
COPULA = "is"
BARE_COPULA = "be"
ADDRESSEE = "you"
NEGATION = "not"
DISTRIBUTIVE = "respectively"

COLLECTIVE = ("between", "among", "amongst")
"""After these, the things of a list do not each stand in the relation."""
CONJUNCTIONS = ("while", "although", "though", "if", "unless", "when", "once")
APPROXIMATIONS = ("about", "around", "over", "under", "up", "at")
TITLES = frozenset(
    """
    president minister chairman chairwoman chancellor secretary senator sen. rep. governor gov.
    judge congressman representative king queen prince princess emperor pope bishop general gen.
    colonel captain professor director executive officer manager editor author writer novelist
    poet actor actress singer artist composer producer coach leader founder spokesman spokeswoman
    analyst economist historian scientist lawyer attorney journalist architect ambassador
    commissioner mayor admiral son daughter brother sister father mother wife husband friend
    """.split()
)
