"""Splitting text into tokens the way the English Web Treebank does, which the model expects."""

import re
from functools import lru_cache

import regex

from rolecall.document import Token
from rolecall.lang.en.abbreviations import ABBREVIATIONS, takes_stop

# The treebank splits at hyphens, except after these and before those.
_PREFIXES = (
    "a|ante|anti|arch|bi|bio|co|counter|cross|cyber|de|e|eco|ex|extra|inter|intra|macro|mega|"
    "micro|mid|mini|mis|multi|neo|non|over|pan|para|post|pre|pro|pseudo|quasi|re|semi|sub|super|"
    "tri|u|ultra|un|uni|vice|x"
)
_SUFFIXES = "esque|ette|fest|fold|gate|itis|less|most|wise"
_DOMAINS = "com|org|net|edu|gov|mil|info|biz|io|uk|ca|de|au"
_FILE_TYPES = "docx?|xlsx?|pptx?|pdf|txt|html?|jpe?g|gif|png|zip|exe|csv|py"
LITERAL = "\ufffc"
"""A run of these stands in for a stretch that is one token, whatever it holds."""
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻˒"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u00ad\u2060]--[{RAISED}]]"
# Any other raised number is a footnote's mark, and a token of its own.
_POWER = rf"(?:10|\d|\p{{L}}|[kcdmnµμ]m|ft|yd|mi|sec)(?<![$£€¥]\d+)[{RAISED}]++"

# Every repeat that could scan ahead and then fail is bounded, so time is linear in length.
_TOKEN = regex.compile(
    rf"""(?-f)  # Full case-folding, which V1's sets bring, is three times as slow.
      (?:(?:https?|ftp)://|www\.|mailto:) [^<>"“”]{{0,2000}} [^<>"“”.,;:!?'’)\]}}]
    | \w [\w.+'-]{{0,63}}+ @ [\w-]{{1,63}}+ (?:\.[\w-]{{1,63}}+){{0,8}}
    | (?:[\w-]{{1,63}}+\.){{1,5}} (?:{_DOMAINS}|{_FILE_TYPES}) \b (?:/[\w/%=&?.~-]{{0,2000}}[\w/])?
    | (?<!\w) [@\#] \p{{L}} \w++
    | (?<![\w(]) (?-i: [:;=] [-'^]? (?:[()]++|[DPp/]) | <3 | \^_*\^ | -_- ) (?!\w)
    | \\? \( [\^>;*-] [_o.ω-]{{1,3}} [\^<;*-] \) /?
    | (?: (?:\d{{1,3}}-)? \d{{3}} [-./] )? \d{{3}} [-.] \d{{4}} \b
    | \d{{1,4}} (?P<mark>[/-]) (?:\d{{1,2}}|[a-z]{{3}}) (?P=mark) \d{{2,4}} \b
    | \b \d - \d{{4}} \b | \d{{5}} - \d{{4}} \b | \d{{1,2}} / \d{{1,2}} \b
    | {_POWER} (?!{_LETTER}) | [{RAISED}]++
    | (?P<number> \d++ (?:[.,:]\d++)++ | (?<![\w.)\]"”’%]) \.\d++ )
    | (?P<initials> (?:\p{{L}}\.){{1,8}} \p{{L}} | ph\.d ) (?!{_LETTER})
    | \b (?: b/c | w/o | n/a | c/o | a/c | uh-huh | uh-oh | mm-hmm? ) \b | \b w/
    | (?<!\w) ['’] (?: s | m | d | ll | re | ve | em | til | \d\ds? ) \b (?!['’])
    | (?P<word>
        (?: (?:{_PREFIXES}) [-‐‑] (?=\p{{L}}|\d++s) (?!(?:the|a|and)\b) )?
        {_LETTER}++ (?: (?: ['’´`_] | (?<=\b\p{{L}}{{1,2}}) & (?=\p{{L}}{{1,2}}\b) ) {_LETTER}++ )*+
        (?: - (?:{_SUFFIXES}) \b )?
      )
    | [.!?…]++ | [-=]{{2,}}+ >? | `` | '' | [‘’]’
    | (?P<symbol>[*_~+\#$<>/,—{LITERAL}]) (?P=symbol)*+
    | [\U0001f1e6-\U0001f1ff]{{1,2}}  # \X would count back through all the flags before this one.
    | \X
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.V1,
)
_CLITIC = regex.compile(r"(?i)(?<=.)(?:n['’´`]t|['’´`](?:s|m|d|ll|re|ve))$")
_UNIT = regex.compile(
    r"(?i)\d++(?=(?:[ap]m|k|m|mm|cm|km|kg|g|mg|ml|lbs?|oz|ft|mph|[kmg]b|min|mins|hrs?|yrs?|bn"
    r"|\p{L}{4,})$)"
)
# Words written as one that the treebank has as two.
_FUSED = {
    pair.replace("|", ""): pair.index("|")
    for pair in (
        "can|not gon|na wan|na got|ta out|ta lem|me gim|me a|lot do|nt does|nt did|nt ca|nt "
        "wo|nt is|nt are|nt was|nt were|nt has|nt have|nt had|nt would|nt could|nt should|nt "
        "ai|nt i|m i|ve you|re you|ve they|re they|ve that|s what|s there|s he|s she|s"
    ).split()
}

# Control characters and zero-width spaces separate tokens, as white space does. So do a terminal's
# colour and cursor codes, which saved logs have. Their matches have no `chunk`.
_CODE = r"\x1b\[[0-9;?]{0,24}[A-Za-z]"
_GAP = r"\s\0-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
CHUNK = re.compile(rf"{_CODE}|(?P<chunk>[^{_GAP}]+)")
_NOT_A_NOUN_FOLLOWS = regex.compile(r" (?:an?|the|not|just|been|going|like|so|too|my|your)\s")
# Most chunks are a plain word and its punctuation, for which `_TOKEN` is slow.
_PLAIN_WORD = re.compile(r"(?P<word>[A-Za-z]++)(?=[,;:!?)\"”]*+\.?[\"”)]?\Z)")
_LONGEST_CACHED = 40


def tokenise(text: str) -> list[Token]:
    tokens: list[Token] = []
    add = tokens.append
    for match in CHUNK.finditer(text):
        chunk, start = match["chunk"], match.start()
        if not chunk:
            continue
        words = _split_cached(chunk) if len(chunk) <= _LONGEST_CACHED else _split(chunk)
        if words[0] == chunk:
            if chunk not in ("its", "Its") or not _NOT_A_NOUN_FOLLOWS.match(text, match.end()):
                add(Token(words[0], start, match.end()))  # The cache's string, held once.
                continue
            words = chunk[:2], "s"  # "it's", without its apostrophe
        add(last := Token(words[0], start, start := start + len(words[0])))
        for word in words[1:]:
            if word == "." and takes_stop(last.text, text, start):
                last.text += "."
                last.end = start = start + 1
            else:
                add(last := Token(word, start, start := start + len(word)))
    return tokens


def _split(chunk: str) -> tuple[str, ...]:
    """The tokens of a run of text without spaces. They join to give it back."""
    words: list[str] = []
    position, last = 0, len(chunk) - 1
    plain = _PLAIN_WORD.match(chunk)
    while position < last and (match := (not position and plain) or _TOKEN.match(chunk, position)):
        word, position = match[0], match.end()
        if chunk.startswith(".", position) and not chunk.startswith("..", position):
            is_initial = len(word) == 1 and word.isupper() and word != "I"
            if is_initial or match.lastgroup == "initials" or word.lower() in ABBREVIATIONS:
                position += 1
                words.append(word + ".")
                continue
        words += _split_word(word) if match.lastgroup == "word" else (word,)
    return (*words, chunk[last]) if position == last else tuple(words)


_split_cached = lru_cache(maxsize=1 << 14)(_split)


def _split_word(word: str) -> list[str]:
    if cut := _FUSED.get(word.lower()):
        return [word] if word == "IM" else [word[:cut], word[cut:]]
    if word.isascii() and word.isalpha():
        return [word]
    if unit := _UNIT.match(word):
        return [unit[0], word[unit.end() :]]
    clitics: list[str] = []
    while len(clitics) < 2 and (clitic := _CLITIC.search(word, max(len(word) - 3, 1))):
        clitics.insert(0, clitic[0])
        word = word[: clitic.start()]
    return [word, *clitics]
