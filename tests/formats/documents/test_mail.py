import gzip
from email.message import EmailMessage

import pytest
from read_files import documents

from rolecall import read

BODY = "I didn’t approve the café’s contract, and after a long talk the board’s lawyers agreed."
ANN, BO = "Ann Lee <ann1@example.com>", "Bo Dunn <bo@example.com>"


def mail(body=BODY, sender=ANN, headers=(), **options):
    message = EmailMessage()
    for name, value in {"From": sender, "Subject": "Café", **dict(headers)}.items():
        message[name] = value
    message.set_content(body, **options)
    return message


def mbox(*messages):
    return b"".join(
        b"From a@example.com Tue Mar  4 09:14:00 2031\n%b\n" % bytes(m) for m in messages
    )


def bodies(content, name="a.eml"):
    return [(document.author, document.text) for document in documents(name, bytes(content))]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_a_body_is_read_once_with_its_headers(charset, cte, newline):
    headers = {"To": BO, "Date": "Tue, 4 Mar 2031 09:14:00 +0100"}
    message = mail(sender='"Lée, Ann" <a@example.com>', headers=headers, charset=charset, cte=cte)
    message.add_alternative(f"<p>{BODY}", subtype="html")
    (document,) = documents("a.eml", b"\xef\xbb\xbf" + bytes(message).replace(b"\n", newline))
    assert (document.text, document.author) == (BODY, "Ann Lée")
    assert document.date == "2031-03-04T09:14:00+01:00"
    assert (document.extra["subject"], document.extra["recipients"]) == ("Café", BO)


def test_html_is_read_where_the_plain_text_is_a_stub():
    message = mail("View this online.")
    message.add_alternative(f"<div style='display:none'>Open me!</div><p>{BODY}", subtype="html")
    assert bodies(message) == [("Ann Lee", BODY)]


def test_flowed_lines_are_joined_and_a_comparison_is_no_quotation():
    message = mail("Kim sol \nd it.\n > 5 went.", params={"format": "flowed", "delsp": "yes"})
    assert bodies(message) == [("Ann Lee", "Kim sold it.\n> 5 went.")]


def test_attachments_are_named_and_an_attached_message_is_read():
    message = mail()
    message.add_attachment(b"%PDF", "application", "pdf", filename="déal.pdf")
    message.add_attachment("blue", filename="keys.txt")
    message.add_attachment(mail("I paid.", BO))
    with pytest.warns(match=r"a\.eml: attachments were skipped: déal\.pdf, keys\.txt$"):
        first, second = documents("a.eml", bytes(message))
    assert (first.text, first.extra["attachments"]) == (BODY, "déal.pdf; keys.txt")
    assert (second.author, second.text) == ("Bo Dunn", "I paid.")


HEADERS = """From: Ann Lee [mailto:ann1@example.com]
Sent: Tuesday, March 4, 2031 9:14 AM
To: Bo
Subject: Café"""
REPLIES = {
    "Gmail": mail(
        "I agree.\n\nOn Tue, Mar 4, 2031 at 9:14 AM Ann Lee <\n"
        f"ann1@example.com> wrote:\n\n> {BODY}",
        BO,
    ),
    "below": mail(f"On 4 Mar 2031, at 09:14, Ann Lee wrote:\n> {BODY}\n\nI agree.", BO),
    "Outlook": mail(f"I agree.\n\n{'_' * 32}\n{HEADERS}\n\n{BODY}", BO),
    "old Outlook": mail(f"I agree.\n-----Original Message-----\n{HEADERS}\n\n{BODY}", BO),
    "Apple's forward": mail(
        "I agree.\n" + f"\nBegin forwarded message:\n\n{HEADERS}\n\n{BODY}".replace("\n", "\n> "),
        BO,
    ),
    "HTML": mail(
        f"I agree.<div>On 2031-03-04 09:14, Ann Lee wrote:</div><blockquote>{BODY}</blockquote>",
        BO,
        subtype="html",
    ),
}


@pytest.mark.parametrize("style", REPLIES)
def test_a_quoted_message_is_its_own_writers_and_is_read_once(style, tmp_path):
    reply, expected = REPLIES[style], [("Bo Dunn", "I agree."), ("Ann Lee", BODY)]
    assert bodies(reply) == expected
    assert documents("a.eml", bytes(reply))[1].date == "2031-03-04T09:14"
    assert bodies(mbox(reply, mail()), "a.mbox") == expected
    assert bodies(gzip.compress(mbox(mail(), reply)), "a.mbox.gz") == expected[::-1]
    for name, message in {"a.eml": reply, "b.eml": mail()}.items():
        (tmp_path / name).write_bytes(bytes(message))
    assert [(document.author, document.text) for document in read(tmp_path)] == expected


def test_extracts_between_answers_repeat_nothing():
    first = mail("Kim sold it. Lee paid. Mia left.", headers={"Message-ID": "<1@a>"})
    reply = mail("> Lee paid.\nWhen?\n> Mia left.\nWhy?", BO, {"In-Reply-To": "<1@a>"})
    assert bodies(mbox(first, reply, first), "a.mbox")[1:] == [("Bo Dunn", "When?\n\nWhy?")]


@pytest.mark.parametrize(
    "body",
    [
        "From: London\nTo: Paris\nDate: 4 March",
        "The judge wrote:\nKim lied.",
        "From here on, we pay.",
    ],
)
def test_what_only_looks_like_another_message_stays_the_senders(body):
    assert bodies(mbox(mail(body)).replace(b"\nFrom h", b"\n>From h"), "a.mbox") == [
        ("Ann Lee", body)
    ]


def test_a_bad_message_is_named_by_its_line_and_the_rest_are_read(tmp_path):
    locked = b"From: a@example.com\nContent-Type: application/pkcs7-mime\n\nMIAG\n"
    (path := tmp_path / "a.mbox").write_bytes(mbox(locked, mail()))
    errors = []
    assert [document.text for document in read(path, on_error=errors.append)] == [BODY]
    assert [*map(str, errors)] == [
        f"{path}, line 2: the message is encrypted; save a decrypted copy"
    ]
