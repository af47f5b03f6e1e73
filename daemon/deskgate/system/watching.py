"""What watching a file needs on Linux. Elsewhere a quiet moment is the only sign of a save."""

import sys
from pathlib import Path

if sys.platform == "linux":
    import fcntl
    import signal

    from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper

    def report_renames_at_once() -> None:
        """watchdog holds back every event for 0.5 s after a rename, to pair its two halves."""
        InotifyMoveEventGrouper.delay = 0

    def is_being_written(path: Path) -> bool:
        """The kernel refuses a read lease exactly while the file is open for writing."""
        try:
            with path.open("rb") as file:
                # Were the lease broken, the usual SIGIO would end the app. SIGURG is ignored.
                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

else:

    def report_renames_at_once() -> None:
        pass

    def is_being_written(path: Path) -> bool:
        return False
