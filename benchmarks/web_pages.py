"""Which words of a web page rolecall and trafilatura take for its main text.

GitHub's policies are set in two templates with a menu, a cookie banner, a sidebar and a footer.
Each section is a `div` with its title as its id. Only one of the templates has a `main` element.
"""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import harness
import pyromark
import trafilatura
from harness import report
from selectolax.lexbor import LexborHTMLParser

from rolecall.corpora.archives import POLICIES
from rolecall.formats.inputs import read_bytes

_LINKS = "".join(f"<li><a href=/{n}>{n} and more</a></li>" for n in ("Home", "Pricing", "Blog"))
_BANNER = "<div class=cookie-banner><p>We use cookies to improve this site.</p></div>"
_PROMOTION = "<p>Try our new product today, and tell your friends about it.</p>"
TEMPLATES = {
    "with main": f"<header><nav><ul>{_LINKS}</ul></nav></header>{_BANNER}<main>{{}}</main>"
    f"<aside>{_PROMOTION}</aside><footer><p>All rights are reserved.</p></footer>",
    "divs alone": f"<div id=top><ul>{_LINKS}</ul></div>{_BANNER}<div id=page>{{}}</div>"
    f"<div class=right>{_PROMOTION}</div><div id=footer><p>All rights are reserved.</p></div>",
}
EXTRACTORS: dict[str, Callable[[str], str]] = {
    "rolecall": lambda page: next(read_bytes(page.encode(), "a.html")).text,
    "trafilatura": lambda page: trafilatura.extract(page, favor_recall=True) or "",
}


def policies(archives: Path | None) -> list[str]:
    files = POLICIES.read(archives, r"Policies/.*\.md")
    bodies = (text.split("---\n", 2)[-1].strip() for text in files.values())
    return [body for body in bodies if body]


def sectioned(markdown: str) -> str:
    sections = re.split(r"(?=<h[23]>)", pyromark.html(markdown))
    ids = ("-".join(words(section.partition("\n")[0]))[:40] for section in sections)
    return "".join(f'<div id="{i}">{s}</div>' for i, s in zip(ids, sections, strict=True))


def words(markup: str) -> list[str]:
    return re.findall(r"[a-z]{3,}", LexborHTMLParser(markup).text(separator=" ").lower())


def main(archives: Path | None) -> None:
    bodies = [sectioned(policy) for policy in policies(archives)]
    for template_name, template in TEMPLATES.items():
        for name, extract in EXTRACTORS.items():
            total = lost = added = 0
            for body in bodies:
                right = Counter(words(body))
                page = f"<html><body>{template.replace('{}', body)}</body></html>"
                found = Counter(words(extract(page).replace("<", " ")))
                total += right.total()
                lost += (right - found).total()
                added += (found - right).total()
            counts = f"of {total:,} words in {len(bodies)} pages, lost {lost:,}, added {added:,}"
            report(f"{template_name}, {name}", counts)


if __name__ == "__main__":
    main(harness.start(__doc__).archives)
