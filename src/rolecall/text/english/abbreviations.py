"""Whether a full stop belongs to the word before it, and whether it ends the sentence too."""

import re

from rolecall.text.english.words import is_opener, is_word

_TITLES = frozenset(
    """mr mrs ms mx dr drs prof rev fr st mt ft gen col lt sgt capt cpt maj adm gov sen rep pres
    messrs mme mlle hon v vs cf e.g i.e eg ie esp reps sens brig cmdr cpl pvt supt insp msgr viz
    incl excl""".split()
)
"""These look forward, so they never end a sentence."""

_FINAL = frozenset(
    "etc ect inc corp co ltd jr sr esq al ibid seq lb lbs oz yrs hrs a.m p.m b.c a.d id".split()
)
"""These close their phrase, so that a capital after them starts something new."""

ABBREVIATIONS = (_TITLES | _FINAL) - {"id"} | frozenset(
    """et bros dept univ assn ave blvd rd hwy apt ste approx appt ext tel vol vols pp jan feb apr
    jun jul aug sep sept oct nov dec tue tues thu thur thurs fri mon calif fla ariz conn ph.d ps
    attn govt cir supp crim civ evid""".split()
)
"""Lower-case forms that take their full stop wherever they stand."""

_BEFORE_NUMBERS = frozenset(
    """no nos p n nn fig figs sec secs sect art arts ch chap chs para paras par cl subd subsec pt
    mar wed sat sun ex exh app eq eqs ref refs tab ca c op doc dkt tr ed est rs ph sc min
    max chr""".split()
)
_CITED = frozenset(
    """acad admin adv aff agric ala am amend ann annu app appx ark art assoc auth bankr bd biol br
    bull bur bus cal cas cert ch chem cl clin cnty colo com comm comp compl cong const constr cr ct
    cty decl def del dep dev dis dist div doc dom econ ed educ elec eng ent envtl eq equip ex exec
    exp fam fed fig fin found ga gaz grp harv haw hist hosp ill ind indem indus ins inst int intl
    jud jur kan ky la lab legis liab lit ltr mach mag mass md med mem mfg mfrs mgmt mich minn misc
    miss mkt mktg mo mont mot mun mut nat natl neb nev okla op ord ore org pa pac pen penn pet pharm
    phys pl pol prac prob proc prod prods prop psych pub rec ref reg regs rel res resp rptr ry sav
    sch sci sec serv servs sess so soc sp spec stan stat stats sup super sys tech tenn tex tit tr
    trans transp treas twp util va ver vt wash wis wyo""".split()
)
"""With a capital, these are the short words of citations and of bodies' names."""

_IN_RUNS = _CITED | (ABBREVIATIONS - _TITLES) | {"gen", "prof", "rev"}
_ALSO_WORDS = frozenset("admin cert exec id max min ref rep temp".split())

_LETTERED = frozenset(
    """annex appendix article attachment class count exhibit figure fig. form grade group option
    part phase plan schedule section table title type vitamin war""".split()
)
"""A letter after these is a label, not an initial."""

_NAMES = frozenset("ann del dom ed stan tex".split())
_SUBJECTS = frozenset(
    "i im ive it its we you he she they there this that the my so but if what thanks please".split()
)
"""With these, a hasty writer starts most sentences."""

_AFTER_STOP = re.compile(r"\.(\s{0,40}+)([^\s.]{1,30}+)(\.?)")
_LABEL = re.compile(r"(?:[A-Z]|[IVX]{2,5}|[ivx]{2,6}|[A-Z]{1,3}-?\d+\w?)(?![\w'’])")
_CITED_NUMBER = re.compile(r"[§¶]|\d{1,5}(?:[,:;()–-]|d\b|th\b|\s[(\[§])")
_CONTRACTED = re.compile(r"[A-Z][a-z]+['’](?:n|r|rs|ns|g|l|y)|(?:Dep|Gov)['’]t")
_VOWEL = re.compile("[aeiouy]")
_GOES_ON = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Eastern|Central|Mountain|Pacific"
    r"|Chair(?:man|woman)?|Chief|President|Vice|Director|Limited|Class"
)
"""What follows a time or a company's name within a sentence."""


def takes_stop(word: str, text: str, stop: int) -> bool:
    """Whether what follows the full stop at `stop` shows `word` to be an abbreviation."""
    if len(word) > 8 or not word[0].isalpha():
        return False
    if word == "Id" or _CONTRACTED.fullmatch(word):
        return True
    if not (after := _AFTER_STOP.match(text, stop)):
        return False
    gap, following, its_stop = after.groups()
    lower = word.lower()
    is_cited = word[0].isupper() and lower in _CITED
    is_unknown = word.istitle() and not is_word(word)
    if following[0].isdigit() or following[0] in "§¶#":
        if lower in _BEFORE_NUMBERS or is_cited:
            return True
        return is_unknown and len(word) <= 5 and bool(_CITED_NUMBER.match(text, after.start(2)))
    if not gap:
        return following[0] in ",;" or (is_cited and bool(its_stop))
    if lower in _BEFORE_NUMBERS and _LABEL.match(following):
        return following not in ("A", "I") or lower in ("fig", "art", "app", "ex", "exh", "ch")
    if following[0].islower() or following == "&":
        is_item = bool(its_stop) and following != "v" and not following.strip("abcdivx")
        return not (is_item or following.startswith(("http", "www"))) and _is_short(word, following)
    if its_stop:  # A run of short words, as in the name of a journal or a reporter.
        is_short = len(following) == 1 or following.lower() in _IN_RUNS
        is_day = lower in ("wed", "sat", "sun")
        return is_short and (is_cited or is_day or (is_unknown and following.lower() in _CITED))
    if is_word(word) or lower in _NAMES:
        return is_cited and following.rstrip(",s") in ("Code", "Rule", "Law", "Penal", "App'x")
    return is_cited and not is_opener(re.sub(r"^\W+|\W.*", "", following))


def _is_short(word: str, following: str) -> bool:
    """Whether a word is an abbreviation, before one in lower case."""
    if not _VOWEL.search(word.lower()) and not word.isupper():
        return True
    if re.sub(r"\W.*", "", following) in _SUBJECTS or word.isupper():
        return False
    if word.istitle():
        return len(word) <= 6
    return len(word) <= 5 and (following == "of" or word in _ALSO_WORDS or not is_word(word))


def ends_sentence(before: str, abbreviation: str, following: str) -> bool:
    """Whether the word `following` starts a sentence, given the two tokens before it."""
    short = abbreviation[:-1].lower()
    if short in _TITLES or not following[0].isupper():
        return False
    if is_opener(following) or following in ("Mr.", "Mrs.", "Ms.", "Id.", "Cf.", "Ibid."):
        return True
    if len(short) == 1:
        return before.lower() in _LETTERED
    is_plain = following.istitle() and not following.endswith(".")
    return short in _FINAL and is_plain and not _GOES_ON.fullmatch(following)
