import io
import tarfile


def write_archive(folder, archive, files):
    with tarfile.open(folder / f"{archive.name}.tar.gz", "w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"{archive.name}-{archive.commit}/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
