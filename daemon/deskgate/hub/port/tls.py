"""The port's certificate."""

import logging
import ssl
from pathlib import Path
from weakref import WeakKeyDictionary

from deskgate.errors import DeskgateError

log = logging.getLogger(__name__)


class Tls:
    """Blocks, to read its files."""

    def __init__(self, certificate: str, key: str) -> None:
        self._files = certificate, key
        self._names: WeakKeyDictionary[ssl.SSLObject | ssl.SSLSocket, str] = WeakKeyDictionary()
        self._contents = self._read()
        self.context = self._latest = self._build()
        self.context.sni_callback = self._on_hello

    def name_asked_by(self, connection: ssl.SSLObject) -> str | None:
        """The host for which the client checked our certificate."""
        return self._names.get(connection)

    def renew(self) -> None:
        """Use the files for new connections if they have changed and are sound."""
        try:
            if (contents := self._read()) != self._contents:
                self._contents = contents
                self._latest = self._build()
        except DeskgateError as error:
            log.warning("The hub keeps its earlier certificate. %s", error)

    def _on_hello(
        self, connection: ssl.SSLObject | ssl.SSLSocket, name: str | None, _: object
    ) -> None:
        connection.context = self._latest
        if name:
            self._names[connection] = name.lower()

    def _read(self) -> int:
        try:
            return hash(tuple(Path(each).read_bytes() for each in self._files))
        except OSError as error:
            raise DeskgateError(
                f"{error.filename} cannot be read ({error.strerror}). Check tls_cert and tls_key."
            ) from None

    def _build(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            # Without a callback, OpenSSL would ask for the passphrase on the terminal.
            context.load_cert_chain(*self._files, password=_refuse_passphrase)
        except OSError:
            raise DeskgateError(
                "tls_cert and tls_key are not a PEM certificate and its own key. Check both files."
            ) from None
        return context


def _refuse_passphrase() -> str:
    raise DeskgateError("tls_key has a passphrase. Save a copy without one, readable only by you.")
