"""The pinned repositories that the corpora come from, and reading files out of them."""

import re
import sys
import tarfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from rolecall.errors import InputError

_RETRIES = 2


@dataclass(frozen=True)
class Archive:
    """A GitHub repository at one commit."""

    owner: str
    name: str
    commit: str

    @property
    def url(self) -> str:
        return f"https://github.com/{self.owner}/{self.name}/archive/{self.commit}.tar.gz"

    def find(self, folder: Path) -> Path | None:
        """The archive in `folder`, under any name that a browser or `curl -O` gives it."""
        stems = (self.name, f"{self.name}-{self.commit}", self.commit)
        return next((p for stem in stems if (p := folder / f"{stem}.tar.gz").is_file()), None)

    def is_at_hand(self, folder: Path | None) -> bool:
        return folder is None or self.find(folder) is not None

    def read(self, folder: Path | None, pattern: str) -> dict[str, str]:
        """`read_bytes` for text files."""
        files = self.read_bytes(folder, pattern)
        return {path: content.decode("utf-8-sig") for path, content in files.items()}

    def read_bytes(self, folder: Path | None, pattern: str) -> dict[str, bytes]:
        """Each file whose path in the repository matches `pattern`, by path.

        The archive is taken from `folder`, or downloaded if that is None. Nothing is unpacked.
        """
        path = self._download() if folder is None else self.find(folder)
        if path is None:
            raise InputError(f"{folder} has no {self.name}.tar.gz; download it from {self.url}")
        top = f"{self.name}-{self.commit}"
        wanted, files = re.compile(f"{re.escape(top)}/({pattern})"), {}
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    match = wanted.fullmatch(member.name) if member.isfile() else None
                    if match and (content := archive.extractfile(member)):
                        files[match[1]] = content.read()
        except (tarfile.TarError, EOFError, OSError, zlib.error) as error:
            cause = (
                f"a damaged archive ({str(error).splitlines()[0]}); delete it and fetch it again"
            )
            raise InputError.at(path, None, cause) from None
        if not files:
            raise InputError.at(path, None, f"the expected files are not under {top}/")
        return dict(sorted(files.items()))

    def _download(self) -> Path:
        import pooch

        # The commit pins the content. GitHub does not promise the same bytes for an archive
        # twice, so there is no checksum to compare.
        file = f"{self.name}-{self.commit}.tar.gz"
        cache = pooch.create(
            platformdirs.user_cache_dir("rolecall", False),
            base_url="",
            registry={file: None},
            urls={file: self.url},
            retry_if_failed=_RETRIES,
        )
        try:
            return Path(cache.fetch(file, progressbar=sys.stderr.isatty()))
        except OSError as error:
            raise InputError(
                f"cannot download {self.url} ({type(error).__name__}); "
                "fetch it into a folder yourself and give --from FOLDER"
            ) from None


PROPBANK = Archive("propbank", "propbank-release", "4abade0b53ce4a181e1d98b3518101c1a44d395a")
FRAMES = Archive("propbank", "propbank-frames", "c66e0ccf28b53f00051b187db83e937b5bee2e32")
UD_EWT = Archive(
    "UniversalDependencies", "UD_English-EWT", "15d613d8447b3478787d4c278730a1e48a945efb"
)
MASC = Archive("oanc", "masc", "7a718b01af317f7ed8e330b0edd8db30c162da24")
DECOMP = Archive(
    "decompositional-semantics-initiative", "decomp", "973705b0c8f0c82701126ac4d8e1e2186bdcab21"
)
CARB = Archive("dair-iitd", "CaRB", "024e0e91951eea1e6d7825a13ec303cae909e67b")
NEWS = Archive(
    "nishkalavallabhi", "OneStopEnglishCorpus", "37f8db3945cd2f3cc0caafe45674147b224349be"
)
WIKIPEDIA = Archive(
    "google-research-datasets", "wiki-split", "80f5bddf42d1a68201b7b107ee4b8d86d82e9fde"
)
NOVELS = Archive("dbamman", "litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8")
CRAFT = Archive("UCDenver-ccp", "CRAFT", "2abe82b8bb8089448b84937d5f61d8c218011322")
POLICIES = Archive("github", "site-policy", "12992597c5d9d8cfc006693c54b9609d9993bc99")
RECIPES = Archive("LukeSmithxyz", "based.cooking", "2d8642ec41ccc6162ec3123c15024dd3d22cc33b")
