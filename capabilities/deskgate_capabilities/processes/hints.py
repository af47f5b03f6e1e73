"""Tells an agent when the sandbox is the likely cause of a failure, and what to ask for."""

import re

from deskgate_capabilities.files.names import is_within
from deskgate_capabilities.processes.command import Command

_NO_NETWORK = re.compile(
    r"resolve (host|proxy|address)|name resolution|network is unreachable|service not known"
    r"|EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|connection refused|dial tcp|no such host"
    r"|(failed to|couldn't|could not|unable to) connect|UnknownHost|dns error|NewConnectionError",
    re.IGNORECASE,
)
_NO_SESSION = re.compile(
    r"open display|connect to (the )?(display|bus|docker)|\$DISPLAY|d-?bus\b|docker\.sock"
    r"|no new privileges|^sudo:|publickey|host key verification|could not read username|gpg failed",
    re.IGNORECASE | re.MULTILINE,
)
_READ_ONLY = re.compile(r"read-only file system|EROFS|resource busy|EBUSY", re.IGNORECASE)
_GIT_MEETS_HIDDEN = re.compile(r"unsupported file type|only add regular files")
_NO_REPOSITORY = re.compile(r"not a git repository")
_UNREADABLE = re.compile(r"permission denied|EACCES|not permitted", re.IGNORECASE)
_MISSING = re.compile(r"no such file|not found|ENOENT|does not exist", re.IGNORECASE)
_PATH = re.compile(r"(?<![\w.:/])(?:/|\.\./)[\w.@+/-]+")
_ALWAYS_THERE = ("/usr", "/bin", "/sbin", "/lib", "/etc", "/opt")

_ASK = "If the command needs that, repeat it with unconfined=true."


def hint_for(command: Command, output: str, caveat: str) -> str | None:
    if command.unconfined:
        return None
    if _NO_SESSION.search(output):
        return f"The sandbox has no display, system services or credentials. {_ASK}"
    if not command.network and _NO_NETWORK.search(output):
        return (
            "The sandbox has no network, not even this machine's ports. "
            "If the command needs it, repeat it with network=true."
        )
    if _READ_ONLY.search(output):
        if command.read_only:
            return f"The person has made {command.folder} read-only. Write under /tmp instead."
        return caveat or (
            f"Only {command.folder} and /tmp can be changed in the sandbox, and not the files "
            f"there that are hidden or run by themselves, such as .env and .git/config. {_ASK}"
        )
    if _GIT_MEETS_HIDDEN.search(output):
        return (
            "Git tracks a hidden file, which is unreadable in the sandbox. Give its repository "
            f"as cwd, or leave the file out with the pathspec ':!NAME'. {_ASK}"
        )
    if _NO_REPOSITORY.search(output):
        return (
            f"Git cannot see a repository that is kept outside {command.folder}, as a worktree's "
            f"may be. The person can expose a folder that holds both. {_ASK}"
        )
    if _UNREADABLE.search(output):
        return f"Hidden files, such as .env, are unreadable in the sandbox: leave them out. {_ASK}"
    if output.startswith("sh: ") and f"{command.launch.argv[0]}: " in output:
        return f"The program, or its interpreter, lies outside what the sandbox shows. {_ASK}"
    for line in filter(_MISSING.search, output.splitlines()):
        for path in _PATH.findall(line):
            if not any(is_within(path, seen) for seen in (command.root, *_ALWAYS_THERE)):
                return (
                    f"Of the person's files the sandbox shows only {command.folder}, and its "
                    f"/tmp and home start empty each time. {_ASK}"
                )
    return None
