"""Parting a mail's own words from the earlier messages that it quotes or forwards."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

_QUOTE = re.compile(r" {0,3}> ?")
_RULE = re.compile(
    r"\s*+(?:-{2,}+ ?(?:original|forwarded) (?:message|by ).*-{2}|begin forwarded message:)\s*$",
    re.I,
)
_HEADER = re.compile(
    r"\s*+\*?(from|sent|date|to|cc|bcc|reply-to|subject|importance|attachments):\*?(.*)", re.I
)
_WROTE = re.compile(
    r"\s*+(?:On (?P<date>.*\d(?: ?[AP]\.?M\.?)?(?: (?:GMT|UTC|[A-Z]{1,2}[SD]T))?(?:[+-]\d+)?),? )?"
    r"(?P<from>[^\d\s,].*?),? (?:wrote|writes):\s*$"
)
_ADDRESS = re.compile(r" ?[<\[]\s*(?:mailto:)?([^\s<>\[\]]+@[^\s<>\[\]]+).*")
_LONGEST_ATTRIBUTION = 250
_DEEPEST_QUOTE = 100


@dataclass
class Text:
    """One writer's lines, with what the lines that introduce them say: "from", "date" and so on."""

    headers: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    @property
    def body(self) -> str:
        return re.sub(r"\n\s*\n", "\n\n", "\n".join(self.lines)).strip()


def texts_in(body: str) -> Iterator[Text]:
    """The sender's own text, even if it is empty, and then each earlier one."""
    waiting = deque([(Text(lines=body.split("\n")), 0)])
    while waiting:
        text, depth = waiting.popleft()
        own, quoted = _parted(text) if depth < _DEEPEST_QUOTE else ([text], [])
        yield from own
        waiting += [(inner, depth + 1) for inner in quoted]


def _parted(text: Text) -> tuple[list[Text], list[Text]]:
    """The texts that follow one another here, and those that `>` marks, less one such mark."""
    lines, index = text.lines, 0
    texts, quoted = [Text(text.headers)], list[Text]()
    quote = None  # Answers between the parts of a quotation do not end it.
    while index < len(lines):
        if _is_quoted(lines, index):
            if quote is None:
                quoted.append(quote := Text())
            while index < len(lines) and (mark := _QUOTE.match(lines[index])):
                quote.lines.append(lines[index][mark.end() :])
                index += 1
            quote.lines.append("")
            texts[-1].lines.append("")
        elif opening := _header_block(lines, index) or _attribution(lines, index):
            headers, index = opening
            if _is_quoted(lines, _next_filled(lines, index)):
                quoted.append(quote := Text(headers))
            else:
                texts.append(Text(headers))
                quote = None
        else:
            texts[-1].lines.append(lines[index])
            index += 1
    return texts, quoted


def _is_quoted(lines: list[str], index: int) -> bool:
    """A lone "> 5 mg" is a comparison."""
    if index >= len(lines) or not (mark := _QUOTE.match(lines[index])):
        return False
    is_number = re.match(r"=|[$€£]?\d", lines[index][mark.end() :])
    return not is_number or any(map(_QUOTE.match, lines[index + 1 : index + 2]))


def _next_filled(lines: list[str], index: int) -> int:
    return next((n for n in range(index, len(lines)) if lines[n].strip()), len(lines))


def _header_block(lines: list[str], index: int) -> tuple[dict[str, str], int] | None:
    """Outlook's "From:", "Sent:" and so on, or a line that begins a forwarded message."""
    is_announced = bool(_RULE.match(lines[index][:_LONGEST_ATTRIBUTION]))
    if is_announced or lines[index].startswith("_" * 20):
        index = _next_filled(lines, index + 1)
    headers, name = dict[str, str](), ""
    for number in range(index, min(index + 40, len(lines))):
        line, following = lines[number], lines[number + 1 : number + 4]
        if found := _HEADER.match(line):
            name = found[1].lower().replace("sent", "date")
            if name in headers:
                break
            headers[name], index = found[2].strip(), number + 1
        elif name in ("to", "cc", "from") and any(map(_HEADER.match, following)):
            headers[name] = f"{headers[name]} {line.strip()}".strip()  # A wrapped list of names.
        elif not (name and not line.strip() and any(map(_HEADER.match, following[:1]))):
            break
    # "From: London" and "To: Paris" are no message, nor with a "Date:".
    is_message = "from" in headers and (
        {"date", "subject"} <= headers.keys() or ("@" in headers["from"] and len(headers) > 1)
    )
    return (_with_plain_sender(headers), index) if is_announced or is_message else None


def _attribution(lines: list[str], index: int) -> tuple[dict[str, str], int] | None:
    """ "On Monday 3 March, Ann Lee wrote:", which may be wrapped."""
    for end in range(index + 1, index + (4 if lines[index].lstrip().startswith("On ") else 2)):
        line = " ".join(" ".join(lines[index:end]).split())
        if len(line) > _LONGEST_ATTRIBUTION or not line.endswith(("wrote:", "writes:")):
            continue
        # The address is set aside, since its digits could pass for the date's.
        words, _, verb = line.rpartition(" ")
        address = _ADDRESS.search(words)
        if found := _WROTE.match(f"{words[: address.start()] if address else words} {verb}"):
            is_quote_next = _is_quoted(lines, _next_filled(lines, end))
            if is_quote_next or (address and found["date"]):  # Else it may be a sentence.
                sender = found["from"] + (address[0] if address else "")
                return _with_plain_sender({"from": sender, "date": found["date"] or ""}), end
    return None


def _with_plain_sender(headers: dict[str, str]) -> dict[str, str]:
    """ "Ann Lee <ann@example.com>" for Outlook's "Ann Lee [mailto:ann@example.com]"."""
    if "from" in headers:
        headers["from"] = _ADDRESS.sub(r" <\1>", headers["from"]).strip()
    return headers
