"""The commands that connect hosts and start the app at login. They work with it stopped too."""

import os
from argparse import Namespace
from dataclasses import asdict

from deskgate.system.session import display_of
from deskgate.text import visible
from deskgate_installers import autostart, hosts
from deskgate_installers.hosts.difference import difference
from deskgate_installers.hosts.known import host_named
from deskgate_ui.cli.output import print_json, print_table


def host_add(options: Namespace) -> None:
    host = host_named(options.host)
    was_installed = host.is_installed()
    changes = hosts.add(host.name, dry_run=options.dry_run)
    _report(changes, options.dry_run)
    if not changes:
        print(f"{host.title} is already connected.")
    elif not was_installed:
        print(f"{host.title} was not found here. It will read the entry once it is installed.")
    elif not options.dry_run:
        print(f"Restart {host.title} to use Deskgate.")


def host_remove(options: Namespace) -> None:
    changes = hosts.remove(options.host, dry_run=options.dry_run)
    _report(changes, options.dry_run)
    title = host_named(options.host).title
    if not changes:
        print(f"{title} is not connected.")
    elif not options.dry_run:
        print(f"{title} may go on using Deskgate until you restart it.")


def host_list(options: Namespace) -> None:
    states = hosts.detect()
    if options.json:
        print_json([asdict(each) | {"config_file": str(each.config_file)} for each in states])
        return
    print_table((each.name, _standing(each), str(each.config_file)) for each in states)
    for each in states:
        if each.problem:
            print(visible(f"{each.name}: {each.problem}"))


def autostart_on(options: Namespace) -> None:
    autostart.turn_on(headless=options.without_window)
    autostart_status(options)
    if options.without_window:
        print("Headless at login it has nobody to ask, and refuses calls that need approval.")
        if (unit := os.path.basename(autostart.working_entry() or "")).endswith(".service"):
            print(f"To start it now: systemctl --user start {unit}")
            print("To keep it running while you are logged out: loginctl enable-linger")
    elif not display_of(os.environ):
        print("That takes a login to a desktop. On a machine with none, add --headless.")


def autostart_off(options: Namespace) -> None:
    autostart.turn_off()
    autostart_status(options)


def autostart_status(options: Namespace) -> None:
    entry = autostart.working_entry()
    if getattr(options, "json", False):
        print_json({"on": entry is not None, "entry": entry})
    elif entry:
        print(visible(f"Deskgate starts at login, from {entry}"))
    else:
        print("Deskgate does not start at login.")


def _standing(state: hosts.HostState) -> str:
    if state.problem:
        return "problem"
    if state.connected:
        return "connected"
    return "not connected" if state.installed else "not found"


def _report(changes: list[hosts.Change], dry_run: bool) -> None:
    for change in changes:
        verb = "create" if change.before is None else "delete" if change.after is None else "change"
        if dry_run:
            print(visible(f"Would {verb} {change.file}"))
            for line in difference(change.before or b"", change.after or b""):
                print(visible(line.expandtabs(4)))
        else:
            print(visible(f"{verb.capitalize()}d {change.file}"))
            if verb == "change":
                print(visible(f"Backup: {change.backup}"))
