"""Whether a full stop belongs to the word before it, and whether it ends the sentence too."""

import re

from rolecall.lang.en.words import is_opener, is_word

_TITLES = frozenset(
    """mr mrs ms mx dr drs prof rev fr st mt ft gen col lt sgt capt cpt maj adm gov sen rep pres
    messrs mme mlle hon v vs cf e.g i.e eg ie esp reps sens brig cmdr cpl pvt supt insp msgr viz
    incl excl amb asst atty capts det lieut ofc profs spc ssgt""".split()
)
"""These look forward, so they never end a sentence."""

_FINAL = frozenset(
    """etc ect inc corp co ltd jr sr esq al ibid seq lb lbs oz yrs hrs a.m p.m b.c a.d id jan feb
    apr aug sept oct nov dec ave blvd l.l.c l.l.p l.p p.c""".split()
)
"""These close their phrase, so that a capital after them starts something new."""

ABBREVIATIONS = (_TITLES | _FINAL) - {"id"} | frozenset(
    """et bros dept univ assn rd hwy apt ste approx appt ext tel vol vols pp jun jul sep tue tues
    thu thur thurs fri mon calif fla ariz conn ph.d ps attn govt cir supp crim civ evid""".split()
)
"""Lower-case forms that take their full stop wherever they stand."""

_BEFORE_NUMBERS = frozenset(
    """amdt amdts amend app arg art arts c ca ch chap chr chs cl cmt cmts div dkt doc ed eq eqn eqs
    est ex exh exs fig figs fn ll mar max min n nn no nos op p par para paras pg pgs ph pt pts ref
    refs rs sat sc sec secs sect subch subd subpt subsec sun tab tbl tit tr wed""".split()
)
_BEFORE_LETTERS = frozenset("amend app art ch ex exh fig".split())
"""After these, even "A" and "I" are labels."""
_CITED = frozenset(
    """acad admin adv aff agric ala am amend ann annu app appx ark art assoc assocs atl auth bankr
    bd bhd biol bldg br bull bur bus cal cas cert ch chem cl clin cnty colo com comm comp compl
    comput conf cong consol const constr cr ct ctr cty decl def defs del dep dev dis dist distrib
    distribs div dkt doc dom econ ed educ elec elecs eng ent envt envtl eq equip ex exec exp fam fed
    fid fig fin found ga gaz grp guar harv haw hist hosp hous ill ind indem indus ins inst instr int
    intl invs jud jur kan ky la lab legis liab lit ltr mach mag mass md med mem metro mfg mfrs mgmt
    mich minn misc miss mkt mktg mo mont mot mun mut nat natl ne neb nev nw okla op opp ord ore org
    pa pac pat pen penn pet petrol pharm pharms phys pl pls pol prac prob proc prod prods prop psych
    pub publ pubs rec ref reg regs rel res resp resps rptr ry sav sch sci se sec serv servs sess so
    soc sp spec stan stat stats stip stmt summ sup super sw sys tech telecomms tenn tex tit tr trans
    transcon transp treas twp util va ver vt wash wis wyo""".split()
)
"""With a capital, these are the short words of citations and of bodies' names."""

_GO_ON_CITATIONS = _CITED - set("am br cal compl def defs dkt doc ex fed pet pl pls tr".split())
"""The others begin a citation, so that a name before them ends its sentence."""
_IN_RUNS = _CITED | (ABBREVIATIONS - _TITLES) | {"gen", "prof", "rev"}
_ALSO_WORDS = frozenset("admin cert exec id max min ref rep temp".split())

_LETTERED = frozenset(
    """annex appendix article attachment class count ex. exh. exhibit figure fig. form grade group
    option part phase plan schedule section table title type vitamin war °""".split()
)
"""A letter after these is a label, not an initial."""

_LABELLED = _LETTERED | frozenset(
    """about act after before chapter clause day is item level line number on page paragraph rule
    stage step than until version was week january february march april may june july august
    september october november december""".split()
)

_NAMES = frozenset("ann del dom ed pat stan tex".split())
_SUBJECTS = frozenset(
    "i im ive it its we you he she they there this that the my so but if what thanks please".split()
)
"""With these, a hasty writer starts most sentences."""

_OPENING_WORDS = frozenset(
    """Mr. Mrs. Ms. Id. Cf. Ibid. Accord Compare Appellant Appellants Appellee Defendant Defendants
    Petitioner Petitioners Plaintiff Plaintiffs Respondent Respondents""".split()
)
"""Besides the usual openers, these start a sentence after any abbreviation but a title."""

_AFTER_STOP = re.compile(r"\.(\s{0,40}+)([^\s.]{1,30}+)(\.?)")
_LABEL = re.compile(
    r"\(\d+\w?\)|\([a-z]\)\(|(?:[A-Z]|[IVX]{2,5}|[ivx]{2,6}|[A-Z]{1,3}-?\d+\w?)(?![\w'’])"
)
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
        if lower in _BEFORE_NUMBERS or is_cited or (word == "id" and following[0] in "§¶"):
            return True
        return is_unknown and len(word) <= 5 and bool(_CITED_NUMBER.match(text, after.start(2)))
    if not gap:
        is_possessive = following[0] in "'’" and word in ("Def", "Defs", "Pl", "Pls", "Resp")
        is_run = is_cited and (bool(its_stop) or following == "Code")
        return following[0] in ",;" or is_possessive or is_run
    if following in ("No", "Nos") and its_stop:
        return is_cited
    if lower in _BEFORE_NUMBERS and _LABEL.match(following):
        return lower in _BEFORE_LETTERS or following.rstrip(",;") not in ("A", "I")
    if word == "in" and text[stop - 4 : stop - 3].isnumeric():  # Inches.
        return following.islower()
    if following[0].islower() or following == "&":
        is_item = bool(its_stop) and following != "v" and not following.strip("abcdivx")
        return not (is_item or following.startswith(("http", "www"))) and _is_short(word, following)
    if its_stop:  # A run of short words, as in the name of a journal or a reporter.
        is_short = len(following) == 1 or following.lower() in _IN_RUNS
        is_day = lower in ("wed", "sat", "sun")
        is_new = is_unknown and following.lower() in _GO_ON_CITATIONS
        return is_short and (is_cited or is_day or is_new)
    if is_word(word) or lower in _NAMES:
        return is_cited and following.rstrip(",s") in ("Code", "Rule", "Law", "Penal", "App'x")
    return is_cited and not is_opener(re.sub(r"^\W+|\W.*", "", following))


def takes_label(word: str) -> bool:
    """Whether a number or a letter after this word is likely to be its label, or its value."""
    return word.lower() in _LABELLED or (word[-1:] == "." and word[:-1].lower() in _BEFORE_NUMBERS)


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
    if not following[0].isupper() or (short in _BEFORE_LETTERS and len(following) == 1):
        return False
    if short in _TITLES:  # Some are also a street or a unit.
        is_unit = short in ("ft", "ms") and before[0].isdigit() and abbreviation.islower()
        return is_unit or (short == "st" and is_opener(following))
    if is_opener(following) or following in _OPENING_WORDS:
        return True
    if len(short) == 1:
        return before.lower() in _LETTERED
    is_plain = following.istitle() and not following.endswith(".")
    return short in _FINAL and is_plain and not _GOES_ON.fullmatch(following)
