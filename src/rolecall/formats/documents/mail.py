"""Mail: a document for each message, and for each earlier one that only a quotation preserves."""

import email
import email.policy
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from email.message import Message
from email.utils import parsedate_to_datetime
from hashlib import blake2b

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.documents import html
from rolecall.formats.documents.mail_quotes import Text, texts_in
from rolecall.formats.documents.paragraphs import paragraphs_of
from rolecall.formats.documents.prose import iso_date
from rolecall.source import MAX_BYTES, Source

_SEPARATOR = re.compile(rb"From \S++ .*\d\d:\d\d")
_ESCAPED_SEPARATOR = re.compile(rb"\A>(?=>*From )")
_HEADER = re.compile(rb"[!-9;-~]++:")
_READ_HEADERS = ("from", "to", "cc", "subject", "date", "message-id", "in-reply-to")
_SIGNATURES = (
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# What a mail program adds when it turns links and pictures into plain text.
_LINK = re.compile(r" ?<(?:https?://|mailto:|tel:)[^<>\s]*+>|\[cid:[^\[\]]*+\]")
_NAMES_LISTED = 10
_SHORTEST_OPENING = 30


@dataclass
class _Mail:
    headers: dict[str, str]
    texts: list[Text]
    """Its own, and then those that it quotes."""
    attachments: list[str]


Quotes = frozenset[bytes]
"""The digests of the quoted messages that are to be read from one file."""


def read(source: Source, quotes: Quotes | None = None) -> Iterator[Document]:
    """`quotes` is this file's share of `quotes_to_read`, where it is one of several."""
    if source.data is None and not (source.path and source.path.is_file()):
        source.data = source.read_bytes(MAX_BYTES)  # A pipe cannot be read twice.
    unread = None if quotes is None else set(quotes)
    attachments, seen = list[str](), set[tuple[str, bytes]]()
    for mail in _mails(source):
        own, *earlier = mail.texts
        identity = mail.headers.get("message-id", ""), _digest(own.body)
        if identity[0] and identity in seen:  # As one that is in both the inbox and the archive.
            continue
        seen.add(identity)
        attachments += mail.attachments
        yield _document(own.body, mail.headers, mail.attachments)
        for text in earlier:
            unread = set(*quotes_to_read([source])) if unread is None else unread
            if (digest := _digest(_letters(text.body))) in unread:
                unread.remove(digest)
                subject = {"subject": mail.headers.get("subject", "")}
                yield _document(text.body, subject | text.headers, [])
    if names := list(dict.fromkeys(attachments)):
        more = f" and {len(names) - _NAMES_LISTED:,} more" * (len(names) > _NAMES_LISTED)
        listed = ", ".join(names[:_NAMES_LISTED]) + more
        warnings.warn(f"{source.name}: attachments were skipped: {listed}", stacklevel=1)


def quotes_to_read(sources: Sequence[Source]) -> list[Quotes]:
    """For each file, the messages that it is the first to quote, and that no file has itself."""
    bodies, by_id = set[str](), dict[str | None, str]()
    quoted: dict[str, tuple[int, str, list[str]]] = {}
    for number, source in enumerate(sources):
        with suppress(InputError):  # A fault is reported when the file's turn comes.
            for mail in _mails(replace(source, on_error=lambda error: None)):
                own, *earlier = mail.texts
                bodies.add(letters := _letters(own.body))
                by_id[mail.headers.get("message-id")] = letters
                for text in earlier:
                    parts = [_letters(paragraph) for paragraph in text.body.split("\n\n")]
                    parent = mail.headers.get("in-reply-to", "")
                    quoted.setdefault("".join(parts), (number, parent, parts))
    known, shares = sorted(bodies), [set[bytes]() for _ in sources]
    # The longest first, since a quotation may lack its end. It may also have a footer added.
    for letters in sorted(quoted, key=len, reverse=True):
        number, parent, parts = quoted[letters]
        index = bisect_left(known, letters)
        before, after = known[index - 1] if index else "", "".join(known[index : index + 1])
        has_footer = (
            len(before) >= _SHORTEST_OPENING and before in bodies and letters.startswith(before)
        )
        is_extracts = all(part in by_id.get(parent, "") for part in parts)
        if not (after.startswith(letters) or has_footer or is_extracts):
            known.insert(index, letters)
            shares[number].add(_digest(letters))
    return [frozenset(share) for share in shares]


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=12).digest()


def _letters(body: str) -> str:
    return re.sub(r"https?://\S+|[\W_]", "", body)


def _document(body: str, headers: dict[str, str], attachments: list[str]) -> Document:
    sender, subject = headers.get("from", ""), headers.get("subject", "")
    recipients = ", ".join(filter(None, map(headers.get, ("to", "cc"))))
    extra = {"sender": sender, "recipients": recipients, "subject": subject}
    return Document(
        body,
        extra=extra | {"attachments": "; ".join(attachments)},
        date=_date(headers.get("date", "")),
        author=_name(sender),
    )


def _name(sender: str) -> str | None:
    """ "Ann Lee" for '"Lee, Ann" <ann@example.com>'. With no name, the address."""
    found = re.fullmatch(r"(.*?)\s*<([^<>]*)>|(\S+@\S+)\s*\((.*)\)", sender)
    name, address = (found[1] or found[4] or "", found[2] or found[3]) if found else ("", sender)
    name = name.strip("\"' ") or address or ""
    surname_first = re.fullmatch(r"([^\s,]+), ((?!Inc|Ltd|LL[CP]|PLC|Corp)[^,()]+)", name)
    return (f"{surname_first[2]} {surname_first[1]}" if surname_first else name) or None


def _date(written: str) -> str | None:
    if re.search(r"\d:\d\d(?::\d\d)? +(?:[+-]\d{4}|UT|GMT|[ECMP][SD]T)", written):
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(written).isoformat()
    return iso_date(written)


def _mails(source: Source) -> Iterator[_Mail]:
    for line, data in _messages(source):
        source.line = line
        try:
            if not _HEADER.match(data):
                raise source.error(None, "no mail header; if this is plain text, give --from text")
            yield from _with_enclosed(source, email.message_from_bytes(data))
        except RecursionError:
            source.reject(line, "the message's parts are nested too deeply")
        except InputError as error:
            cause = str(error).removeprefix(source.name).partition(": ")[2]
            source.reject(line, cause)


def _messages(source: Source) -> Iterator[tuple[int, bytes]]:
    """Each message's first line and its bytes. The `mailbox` module reads only files on disk."""
    lines, first, size, is_mbox = list[bytes](), 1, 0, False
    with source.open_bytes() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_BYTES), b""), 1):
            line = line.removeprefix(b"\xef\xbb\xbf") if not lines else line
            if (is_mbox or not lines) and _SEPARATOR.match(line, 0, 200):
                if lines:
                    yield first, b"".join(lines)
                lines, size, is_mbox = [], 0, True
            elif lines or line.strip():
                first = first if lines else number
                lines.append(_ESCAPED_SEPARATOR.sub(b"", line) if is_mbox else line)
                if (size := size + len(line)) > MAX_BYTES:
                    raise source.error(
                        first, f"the message is over the limit of {MAX_BYTES:,} bytes"
                    )
    if lines:
        yield first, b"".join(lines)


def _with_enclosed(source: Source, message: Message) -> Iterator[_Mail]:
    """A message, and then those that are attached to it."""
    headers = {
        name.lower(): _header(source, value)
        for name, value in message.raw_items()
        if name.lower() in _READ_HEADERS
    }
    others: list[Message] = []
    body = _LINK.sub("", _body(source, message, others))
    source.check_length(len(body))
    enclosed = [part for part in others if part.get_content_type() == "message/rfc822"]
    names = [
        _header(source, part.get_filename() or f"an unnamed {part.get_content_type()}")
        for part in others
        if part not in enclosed
    ]
    yield _Mail(headers, list(texts_in(body)), names)
    for part in enclosed:
        for inner in _parts(part):
            yield from _with_enclosed(source, inner)


def _header(source: Source, value: str) -> str:
    """Less its folds and encoded words. Old mail also has bytes of no named charset in it."""
    text = source.decode(value.encode(errors="surrogateescape"))
    return " ".join(
        str(email.policy.default.header_factory("text", " ".join(text.split()))).split()
    )


def _parts(message: Message) -> list[Message]:
    payload = message.get_payload()
    return [part for part in payload if isinstance(part, Message)] if message.is_multipart() else []


def _body(source: Source, part: Message, others: list[Message]) -> str:
    """A part's text. The parts that are not read are added to `others`."""
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise source.error(None, "the message is encrypted; save a decrypted copy")
    if kind.startswith("multipart/") and part.is_multipart():
        bodies = [body for inner in _parts(part) if (body := _body(source, inner, others)).strip()]
        if kind != "multipart/alternative":
            return "\n\n".join(bodies)
        # Plain text comes first, and marks quotations best, but it may only say "view this online".
        fullest = max((len(_letters(body)) for body in bodies), default=0)
        return next((body for body in bodies if len(_letters(body)) > 0.7 * fullest), "")
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if not is_text or part.get_content_disposition() == "attachment":
        others += [part] * (kind not in _SIGNATURES)
        return ""
    data = part.get_payload(decode=True)
    text = html.decoded(
        source, data if isinstance(data, bytes) else b"", part.get_content_charset()
    )
    if kind == "text/html":
        return _as_plain(source, text)
    text = re.sub(r"\r\n?", "\n", text)
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    return _unflowed(text, str(part.get_param("delsp")).lower() == "yes") if is_flowed else text


def _unflowed(text: str, deletes_space: bool) -> str:
    """By RFC 3676: a line that ends in a space runs on into the next of the same depth."""
    pieces, open_depth = [], None
    for line in text.split("\n"):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        if depth != open_depth or words == "-- ":
            pieces.append("\n" + "> " * depth)
        open_depth = depth if words.endswith(" ") and words != "-- " else None
        pieces.append(words[:-1] if deletes_space and open_depth is not None else words)
    return "".join(pieces)


def _as_plain(source: Source, markup: str) -> str:
    body = html.parse(source, markup).body
    return "\n".join(
        "> " * min(paragraph.quotes, 100) + line
        for paragraph in (paragraphs_of(body, html.is_hidden) if body else ())
        for line in f"{paragraph.mark}{paragraph.text}\n".split("\n")
    )
