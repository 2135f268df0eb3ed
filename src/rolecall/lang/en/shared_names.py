"""Which English names mean the same in any document, and which only in their own."""

import re

from rolecall.lang.en.name_keys import name_key
from rolecall.lang.en.words import is_word

_ROLES = frozenset(
    """
    administrator adviser advisor affiliate agency agent applicant architect author authority board
    borrower broker builder buyer carrier claimant client committee company consultant contractor
    controller corporation counsel counterparty creditor customer debtor defendant developer
    director discloser distributor employer engineer executive firm franchisor grantor guarantor
    holder indemnitor insured insurer investor issuer landlord lender lessor licensor manager
    manufacturer member mortgagor officer operator owner parent participant partner partnership
    party petitioner plaintiff president principal processor provider publisher purchaser recipient
    representative reseller respondent secretary seller shareholder sponsor stockholder subscriber
    subsidiary supplier tenant user vendor
    """.split()
)
_TERMS = frozenset(
    """
    agreement amendment benefit contract date document exhibit fee information lease licence license
    loan note payment period plan policy price product project property schedule service software
    term
    """.split()
)
"""They end the name of what a contract is about, as in "Severance Agreement"."""
_SPELLINGS = {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co"}
_QUOTE = "[\"“”'‘’]"


def legal_form(name: str) -> str | None:
    """What `name_key` takes off the end: "ltd" of "Orlo Foods Limited"."""
    words = name_key(f"{name} x").split()[len(name_key(name).split()) : -1]
    forms = [_SPELLINGS.get(word, word) for word in words if word not in ("and", "s")]
    return forms[-1] if forms else None


def defined_terms(text: str) -> set[str]:
    """The keys of the capitalised words in quotation marks, as in (the "Licensee")."""
    terms = re.findall(
        rf"(?<!\w){_QUOTE}[*_]*((?:the )?[A-Z][\w &-]{{0,60}}?)[*_,.]*{_QUOTE}", text
    )
    return set(map(name_key, terms))


def is_title_case(name: str) -> bool:
    """Whether it has several words, all capitalised. The tagger slips on such names."""
    words = [word for word in name.split() if word.lower() not in ("the", "of", "and", "&")]
    return len(words) > 1 and all(word[0].isupper() for word in words)


def is_shared(name: str, type_: str | None, has_article: bool) -> bool:
    """Whether a proper name is full enough to mean one thing wherever it is written."""
    words, form = name_key(name).split(), legal_form(name)
    if form not in (None, "co", "corp"):
        return True
    is_plain = all(map(is_word, words))
    if len(words) == 1:
        if _is_role(words[0]) or (has_article and is_plain and not name.isupper()):
            return False  # "The Bank", and "the Management Company".
        return bool(form) or type_ in ("organization", "place")
    if _is_role(words[-1]) or (_is_role(words[0]) and (len(words[1]) == 1 or words[1] == "of")):
        # "Service Provider", "Party A" and "Board of Directors", but not "Tesco Pension Board".
        return not all(is_word(word) or _is_role(word) or len(word) < 3 for word in words)
    if type_ == "person":
        return sum(len(word) > 1 for word in words) > 1  # "J. Smith" is still many people.
    if form or type_ in ("organization", "place"):
        return True
    # The model mistypes some names, so a word that is in no dictionary counts too.
    return not is_plain and words[-1].removesuffix("s") not in _TERMS


def _is_role(word: str) -> bool:
    singular = re.sub("ies$", "y", word).removesuffix("s")
    return singular.removeprefix("sub") in _ROLES or singular in _ROLES or singular.endswith("ee")


def is_short_for(short: str, full: str) -> bool:
    """Whether it is some of the full name's words, or their initials."""
    words, parts = name_key(full).split(), name_key(short).split()
    initials = "".join(word[0] for word in full.split() if word[0].isupper()).lower()
    return set(parts) <= set(words) or (len(parts[0]) > 1 and "".join(parts) in initials)
