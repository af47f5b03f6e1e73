"""Checks Deskgate's entries in the hosts' settings and among the programs started at login."""

from deskgate_installers import autostart, hosts
from deskgate_ui.doctor.finding import Finding
from deskgate_ui.doctor.instance import Instance


def check_hosts(instance: Instance) -> list[Finding]:
    states = [each for each in hosts.detect() if each.installed or each.problem]
    findings = [_host(each)._replace(name=each.name) for each in states]
    has_agents = (instance.config and instance.config.servers) or (
        instance.status and instance.status["hosts"]
    )
    if not (has_agents or any(each.connected for each in states)):
        remedy = "Run `deskgate host add HOST`; `deskgate host list` has the names."
        findings.append(Finding("warning", "No known host is connected.", remedy))
    return findings or [Finding("skipped", "None of the known hosts is installed.")]


def check_login(_: Instance) -> list[Finding]:
    if entry := autostart.working_entry():
        return [Finding("ok", f"Starts from {entry}")]
    if program := autostart.vanished_program():
        remedy = "Run `deskgate`, which points the entry at this install."
        return [Finding("failure", f"Its entry names {program}, which is gone.", remedy)]
    return [Finding("skipped", "Off. `deskgate autostart on` turns it on.")]


def _host(state: hosts.HostState) -> Finding:
    add = f"`deskgate host add {state.name}`"
    if state.problem and (state.connected or state.foreign):  # switched off, or not ours
        return Finding.of_message("warning", state.problem)
    if state.problem:
        finding = Finding.of_message("failure", state.problem)
        return finding._replace(remedy=f"{finding.remedy} ({add})")
    if state.connected:
        return Finding("ok", f"Connected in {state.config_file}")
    return Finding("skipped", f"Not connected. {add} connects it.")
