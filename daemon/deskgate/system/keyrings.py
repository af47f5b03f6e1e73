"""The operating system's own keyring.

Named outright: keyring's discovery would settle for a plaintext file if a plug-in offered one,
and remembers a failure for good.
"""

import sys
from contextlib import closing

from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked

if sys.platform == "win32":
    from keyring.backends.Windows import WinVaultKeyring as SystemKeyring

    REMEDY = "Check that the Credential Manager service is running."
elif sys.platform == "darwin":
    import ctypes.util

    from keyring.backends.macOS import Keyring as SystemKeyring

    REMEDY = "Check the login keychain in Keychain Access."
else:
    import secretstorage
    from keyring.backends.SecretService import Keyring as SystemKeyring

    REMEDY = "Start GNOME Keyring, KWallet or another Secret Service in this session."


def system_keyring() -> KeyringBackend:
    return SystemKeyring()  # type: ignore[no-untyped-call]


def read_without_dialog(service: str, name: str) -> str | None:
    """Raises `KeyringLocked` where a plain read would ask for a password.

    On macOS it turns the dialogs off for the rest of the process.
    """
    if sys.platform == "darwin":
        security = ctypes.CDLL(ctypes.util.find_library("Security"))
        security.SecKeychainSetUserInteractionAllowed(False)
    elif sys.platform != "win32":
        with closing(secretstorage.dbus_init()) as bus:
            try:
                collection = secretstorage.Collection(bus)
            except secretstorage.ItemNotFoundException:
                return None  # a plain read would create it, and ask for its new password
            items = collection.search_items({"service": service, "username": name})
            if collection.is_locked() or any(item.is_locked() for item in items):
                raise KeyringLocked
    return system_keyring().get_password(service, name)


def is_still_locked() -> bool:
    """Looks without raising the password dialog again, where the system allows that."""
    if sys.platform == "win32" or sys.platform == "darwin":
        return False
    else:  # noqa: RET505 - mypy follows platforms only through an else
        with closing(secretstorage.dbus_init()) as bus:
            return bool(secretstorage.Collection(bus).is_locked())
