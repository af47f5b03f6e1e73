"""Everything that Deskgate offers out of the box."""

from deskgate.gate.endpoint import Capability
from deskgate.locations import Locations
from deskgate_capabilities.clipboard.capability import clipboard_capability
from deskgate_capabilities.desktop.capability import desktop_capability
from deskgate_capabilities.files.capability import files_capability
from deskgate_capabilities.processes.capability import processes_capability
from deskgate_capabilities.toolkit import Toolkit

START_HERE = """\
# Deskgate

Start here: how to work on a person's computer through Deskgate, and what to do when a call waits
for their approval.

Every call is logged where the person can see it, and is allowed, denied or put to them in a prompt.
The catalog lists only what their settings leave open, and changes when they do.

| For | Read |
|---|---|
| Files in the folders they exposed; begin with `GET /files/folders` | `/files/skill.md` |
| Commands and processes | `/processes/skill.md` |
| The clipboard | `/clipboard/skill.md` |
| Notifications, screenshots, opening a link or document | `/desktop/skill.md` |

Pass arguments by name, in the query or the body. As an MCP tool, `/files/read` is `files_read`.

## Other servers and clients

The person may have mounted MCP servers here: each tool is `POST /mcp/SERVER/TOOL`, and
`/mcp/skill.md` says more. Plugins add paths too, and browsers, editors and other machines may be
connected as clients of their own. Few of these are in your tool list, so look before you conclude
that something cannot be done.

1. `listPaths` with `search` set to `/mcp/`, or to words such as `create issue`, gives each match
   with its `clientId`, method and schema. `listClients` shows who is connected.
2. `callPath` calls one, with its arguments in `body`. `callPaths` calls it on several clients.

## When a call has to wait

People take longer than callers wait, so you may get the error `approval_pending` or `running`, with
a `ticket` in its details. Call `POST /calls/wait` with that ticket until you get the outcome. An
approved call runs only while you wait, and only once. An outcome is kept for five minutes.

## Long results

A result is cut at 32 KB unless you pass `max_bytes` (up to 8 MB), and then has `next`. To continue
a GET, repeat it with `cursor` set to `next`. Never repeat a POST for its rest: call
`POST /calls/wait` with its `ticket` and that cursor.

## Errors

`details.reason` says what happened, and the message what to do.

| Reason | Do |
|---|---|
| denied | Respect it, and read any `note`. Do not look for another way to the same end. |
| not_exposed | The path is outside the exposed folders, or hidden. Ask the person. |
| conflict | The target changed since you read it. Read it again first. |
| expired, no_approver | Nobody answered or could be asked, so nothing was done. Say so. |
| unavailable | This computer lacks something that the call needs. Tell the person what. |
| paused, busy, offline | Try again later. |
"""


def builtin_capabilities(locations: Locations, toolkit: Toolkit | None) -> list[Capability]:
    return [
        Capability(documents={"/skill.md": START_HERE}),
        files_capability(locations),
        processes_capability(locations),
        clipboard_capability(locations, toolkit),
        desktop_capability(locations, toolkit),
    ]
