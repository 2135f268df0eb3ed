"""The pinned repositories that the corpora come from, and reading files out of them."""

import re
import tarfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from rolecall.errors import InputError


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

    def read(self, folder: Path | None, pattern: str) -> dict[str, str]:
        """The text of each file whose path in the repository matches `pattern`, by path.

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
                        files[match[1]] = content.read().decode("utf-8-sig")
        except (tarfile.TarError, EOFError, OSError, zlib.error, UnicodeError) as error:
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
        cache = platformdirs.user_cache_dir("rolecall", False)
        try:
            return Path(pooch.retrieve(self.url, None, f"{self.name}-{self.commit}.tar.gz", cache))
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
