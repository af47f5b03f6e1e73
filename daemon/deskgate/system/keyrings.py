"""The operating system's own keyring.

Named outright: keyring's discovery would settle for a plaintext file if a plug-in offered one,
and remembers a failure for good.
"""

import sys
from contextlib import closing

from keyring.backend import KeyringBackend

if sys.platform == "win32":
    from keyring.backends.Windows import WinVaultKeyring as SystemKeyring

    REMEDY = "Check that the Credential Manager service is running."
elif sys.platform == "darwin":
    from keyring.backends.macOS import Keyring as SystemKeyring

    REMEDY = "Check the login keychain in Keychain Access."
else:
    import secretstorage
    from keyring.backends.SecretService import Keyring as SystemKeyring

    REMEDY = "Start GNOME Keyring, KWallet or another Secret Service in this session."


def system_keyring() -> KeyringBackend:
    return SystemKeyring()  # type: ignore[no-untyped-call]


def is_still_locked() -> bool:
    """Looks without raising the password dialog again, where the system allows that."""
    if sys.platform == "win32" or sys.platform == "darwin":
        return False
    else:  # noqa: RET505 - mypy follows platforms only through an else
        with closing(secretstorage.dbus_init()) as bus:
            return bool(secretstorage.Collection(bus).is_locked())
