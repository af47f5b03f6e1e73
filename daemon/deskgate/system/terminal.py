"""The terminal that a headless app asks on."""

import os
import signal
import sys

if sys.platform == "win32":
    import msvcrt

    STOP_SIGNALS = (signal.SIGTERM, signal.SIGBREAK)

    def has_terminal() -> bool:
        # The null device claims to be a terminal too, but has no size.
        try:
            os.get_terminal_size(sys.stdout.fileno())
        except (AttributeError, OSError, ValueError):
            return False
        return sys.stdin.isatty()

    def discard_typed_ahead() -> None:
        while msvcrt.kbhit():
            msvcrt.getwch()

else:
    import termios

    _UNDER_NOHUP = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    STOP_SIGNALS = (signal.SIGTERM,) if _UNDER_NOHUP else (signal.SIGTERM, signal.SIGHUP)

    def has_terminal() -> bool:
        """A question must be both seen and answerable. A background job can read no answer."""
        if not (os.isatty(0) and (os.isatty(1) or os.isatty(2))):
            return False
        try:
            return os.tcgetpgrp(0) == os.getpgrp()
        except OSError:  # not the controlling terminal, so job control does not apply
            return True

    def discard_typed_ahead() -> None:
        termios.tcflush(0, termios.TCIFLUSH)
