"""What `copom status` and `copom reindex` say of the library. It names files, so no log may."""

from knowledge.library.library import Library
from knowledge.reply import Value


class LibraryStatus(Value):
    folder: str
    files: int  # that can be searched, counting duplicates once
    duplicates: dict[str, str]  # each with the file that stands for it
    skipped: dict[str, str]  # each with its cause

    def render(self) -> str:
        return "\n".join(
            [
                f"Library {self.folder}: {self.files} file{'s' * (self.files != 1)}",
                *(f"  {name}: the same as {first}" for name, first in self.duplicates.items()),
                *(f"  SKIPPED {name}: {cause}" for name, cause in self.skipped.items()),
            ]
        )


def describe_library(library: Library) -> LibraryStatus:
    first = {file.content: file.name for file in reversed(library.files)}
    return LibraryStatus(
        folder=str(library.folder),
        files=len(first),
        duplicates={f.name: first[f.content] for f in library.files if f.name != first[f.content]},
        skipped={file.name: file.fault for file in library.listed if file.fault},
    )
