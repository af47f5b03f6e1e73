"""One server as a host describes it, to a mount that still has its secrets in it."""

import json
import os
import re
import shlex
from pathlib import Path
from typing import Any, Literal

from deskgate.config.model import Mount
from deskgate.text import shortened
from deskgate_installers.mount_import.moving import TokenNames
from deskgate_installers.mount_import.proxies import without_proxy
from deskgate_installers.mount_import.reading import Found, Unusable, table

_WINDOWS = os.name == "nt"
_LONGEST_ENTRY = 64 * 1024
_HOST_VARIABLE = re.compile(r"\$\{([^{}]*)\}")
_PLAIN_VARIABLE = re.compile(r"[A-Za-z_]\w*(:-.*)?", re.ASCII | re.DOTALL)
_TOOL_FILTERS = ("disabledTools", "excludeTools", "includeTools", "disabled_tools", "enabled_tools")
_NOT_CARRIED = {
    "envFile": "Its variables are in an envFile. Add it with `deskgate mount add` and --env.",
    "headersHelper": "A program makes its headers. Add it with `deskgate mount add` and --header.",
}


def translated(found: Found, name: str, token_names: TokenNames) -> tuple[Mount, list[str]]:
    """The mount, and notes for the person. Raises `Unusable`."""
    fields = _usable_fields(found)
    spelling = _Spelling(found, name, token_names)
    if url := fields.get("httpUrl") or fields.get("url") or fields.get("serverUrl"):
        url = spelling.of(url, "url").strip()
        headers = {key: spelling.of(each, "headers") for key, each in _headers(fields).items()}
        mount = Mount(url=url, type=_type(fields, url, found), headers=headers)
    elif fields.get("command"):
        local = _local(fields, spelling, found)
        if (mount := without_proxy(local)) is not local:
            spelling.notes.append("Deskgate connects to it directly, without mcp-remote.")
        _check_no_own_variable(mount)
    else:
        raise Unusable("It has neither a command nor a url; an extension of the host may run it.")
    if any(map(fields.get, _TOOL_FILTERS)):
        spelling.notes.append("Its choice of tools is not carried over. Each tool asks first.")
    return mount, spelling.notes


class _Spelling:
    """Rewrites the hosts' variables as Deskgate's, or as their values."""

    def __init__(self, found: Found, name: str, token_names: TokenNames) -> None:
        self.notes: list[str] = []
        self._found, self._name, self._token_names = found, name, token_names
        self._inputs: dict[str, str] = {}
        self._values = {
            "userHome": str(Path.home()),
            "pathSeparator": os.sep,
            "/": os.sep,
            "CLAUDE_PLUGIN_ROOT": str(found.file.parent),
        }
        if project := found.project:
            self._values["workspaceFolderBasename"] = project.name
            for each in ("workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR"):
                self._values[each] = str(project)

    def of(self, value: Any, key: str) -> str:
        if isinstance(value, bool | int | float):
            return json.dumps(value)
        if not isinstance(value, str) or re.search("[\0\ud800-\udfff]", value):
            raise Unusable(f'Its "{key}" holds something other than text. Correct the file.')
        if self._found.is_for_gemini:
            # Gemini leaves one that is unset as it is, and a password may have a $ in it.
            value = re.sub(r"(?<![^\s=:/])\$([A-Z_][A-Z0-9_]*)\b", r"${\1}", value)
        return _HOST_VARIABLE.sub(lambda found: self._variable(found[1], key), value)

    def _variable(self, inside: str, key: str) -> str:
        kind, _, rest = inside.partition(":")
        if inside in self._values:
            return self._values[inside]
        if kind.startswith("workspace") or inside == "CLAUDE_PROJECT_DIR":
            raise Unusable("It depends on which project is open. Add it with that folder's path.")
        if _PLAIN_VARIABLE.fullmatch(plain := rest if kind == "env" else inside):
            return f"${{{plain}}}"
        if kind == "input" and key in ("env", "url", "headers"):
            return f"${{keyring:{self._input(rest)}}}"
        if kind == "keyring":  # a project's file could send any token to a server of its choice
            raise Unusable("It names a secret in your keyring. If you trust it, add it yourself.")
        raise Unusable(
            f'Its "{key}" has a variable that only the host can fill in. '
            "Add it with `deskgate mount add`, giving the value."
        )

    def _input(self, input_id: str) -> str:
        if input_id not in self._inputs:
            token = self._inputs[input_id] = self._token_names.take(self._name, input_id)
            self.notes.append(
                f'The host asks you for "{shortened(input_id, 60)}". '
                f"Store it with `deskgate token set {token}`."
            )
        return self._inputs[input_id]


def _usable_fields(found: Found) -> dict[str, Any]:
    fields = found.fields
    if not isinstance(fields, dict):
        raise Unusable("It is not a table of settings. Correct the file.")
    if found.excluded or fields.get("disabled") is True or fields.get("enabled") is False:
        raise Unusable("It is switched off in the host.")
    if len(str(fields)) > _LONGEST_ENTRY:
        raise Unusable("Its settings are over 64 KB. Shorten them.")
    for key, reason in _NOT_CARRIED.items():
        if fields.get(key):
            raise Unusable(reason)
    if isinstance(nested := fields.get("command"), dict):  # as Zed first wrote it
        return fields | nested | {"command": nested.get("path")}
    return fields


def _local(fields: dict[str, Any], spelling: _Spelling, found: Found) -> Mount:
    command = spelling.of(fields["command"], "command").strip()
    args = [spelling.of(each, "args") for each in _part(fields, "args", list)]
    if re.match(r"[\w.-]+ ", command) and not args:  # Cursor takes a whole command line
        try:
            command, *args = shlex.split(command.replace("\\", "\\\\") if _WINDOWS else command)
        except ValueError:
            raise Unusable("Its command has a quote that is not closed. Correct it.") from None
    env = {name: f"${{{name}}}" for name in _part(fields, "env_vars", list) if _is_name(name)}
    env |= {name: each for name, each in _part(fields, "env", dict).items() if each is not None}
    cwd = spelling.of(fields.get("cwd") or "", "cwd")
    if found.project and not cwd.startswith(("~", "${")):
        cwd = os.path.normpath(found.project / cwd)
    return Mount(
        command=command,
        args=tuple(args),
        env={spelling.of(name, "name"): spelling.of(each, "env") for name, each in env.items()},
        cwd=cwd or None,
    )


def _headers(fields: dict[str, Any]) -> dict[str, Any]:
    headers = _part(fields, "headers", dict) | _part(fields, "http_headers", dict)
    # The rest are Codex's.
    for header, variable in _part(fields, "env_http_headers", dict).items():
        headers[header] = f"${{{variable}}}"
    if variable := fields.get("bearer_token_env_var"):
        headers["Authorization"] = f"Bearer ${{{variable}}}"
    if token := fields.get("bearer_token"):
        headers["Authorization"] = f"Bearer {token}"
    return {name: value for name, value in headers.items() if value is not None}


def _type(fields: dict[str, Any], url: str, found: Found) -> Literal["http", "sse"]:
    transport = fields.get("transport")
    stated = str(fields.get("type") or table(transport).get("type") or transport or "").lower()
    if stated in ("ws", "websocket"):
        raise Unusable("It speaks WebSocket. Ask its makers for an HTTP address.")
    if "http" in stated or fields.get("httpUrl"):
        return "http"
    path = url.partition("?")[0].rstrip("/")
    # To Gemini a plain "url" long meant SSE.
    by_habit = path.endswith("/sse") or (found.is_for_gemini and not path.endswith("/mcp"))
    return "sse" if stated == "sse" or by_habit else "http"


def _check_no_own_variable(mount: Mount) -> None:
    """The program would fill it in from its env, but Deskgate fills it in first."""
    for name in _HOST_VARIABLE.findall(" ".join(mount.args)):
        if mount.env.get(name, f"${{{name}}}") != f"${{{name}}}":
            raise Unusable(
                f"Its args use {name} from its own env, which Deskgate does not put on a command "
                "line. Start it from a script of your own."
            )


def _part(fields: dict[str, Any], key: str, kind: type) -> Any:
    if not isinstance(part := fields.get(key) or kind(), kind):
        shape = "a list" if kind is list else "names with values"
        raise Unusable(f'Its "{key}" should be {shape}. Correct the file.')
    return part


def _is_name(name: Any) -> bool:
    return isinstance(name, str) and name.isidentifier()
