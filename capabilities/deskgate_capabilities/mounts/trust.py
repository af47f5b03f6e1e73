"""Whom a remote mount may speak to, beyond what is trusted anyway."""

from dataclasses import dataclass

from deskgate.config.model import Mount


@dataclass(frozen=True)
class Trust:
    ca_file: str | None = None
    allow_other_user: bool = False

    @classmethod
    def of(cls, mount: Mount) -> "Trust":
        return cls(mount.ca_file, mount.allow_other_user)


USUAL = Trust()
