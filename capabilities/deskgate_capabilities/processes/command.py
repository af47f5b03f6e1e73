"""A command as it was worked out, and how a person is told about it."""

from dataclasses import dataclass

from deskgate.config.model import Config
from deskgate.gate.effects import Effect
from deskgate.text import visible
from deskgate_capabilities.files.names import is_within, shown
from deskgate_capabilities.processes.trees import Launch


@dataclass(frozen=True)
class Command:
    launch: Launch
    real_program: str  # with every link followed
    line: str  # whole, as the caller gave it
    label: str  # short and without secrets, so fit for the history
    env: dict[str, str]  # the caller's own part of the environment
    folder: str
    root: str  # the folder's real path
    network: bool
    unconfined: bool
    no_sandbox_because: str | None  # when it is unconfined without having asked to be
    read_only: bool
    effects: tuple[Effect, ...]
    restrictions: frozenset[object]  # those that its sandbox was built with

    @property
    def size(self) -> int:
        """Roughly the memory that it holds."""
        words = sum(map(len, self.effects[0].mentions))
        return 64 * words + 2 * (len(self.line) + sum(map(len, self.env.values())))

    def warning(self) -> str:
        if self.unconfined:
            because = f" ({self.no_sandbox_because})" if self.no_sandbox_because else ""
            return (
                f"It runs with no sandbox{because}, so it can do anything that you can. "
                "Undo does not cover it."
            )
        sends = "It can send what it reads over the network. " if self.network else ""
        return f"{sends}Undo does not cover what a command does."

    def description(self, texts: dict[str, str]) -> str:
        """Everything about it, with `texts` under their headings."""
        variables = "\n".join(
            f"{name}={visible(value)}" for name, value in sorted(self.env.items())
        )
        program = " → ".join(dict.fromkeys([self.launch.argv[0], self.real_program]))
        facts = [
            f"Program: {visible(shown(program))}",
            f"In:      {visible(shown(self.launch.cwd))}",
            f"Reach:   {self._reach()}",
        ]
        for heading, text in {"Command": self.line, "Environment": variables, **texts}.items():
            if text:  # each line marked, so that none can pass for one of the facts
                facts += ["", f"{heading}:", *(f"│ {line}" for line in text.split("\n"))]
        return "\n".join(facts)

    def _reach(self) -> str:
        if self.unconfined:
            return "All your files, hidden ones too, your programs, your desktop and the network."
        verb = "Reads" if self.read_only else "Reads and changes"
        network = "Uses the network and local ports" if self.network else "No network"
        return f"{verb} {self.folder}, except hidden files. None of your other files. {network}."


def restrictions_in(config: Config, folder: str, root: str) -> frozenset[object]:
    """The settings that shape a sandbox. One that is running cannot take on more."""
    own = config.folders[folder]

    def is_inside(path: str | None) -> bool:
        return any(path and is_within(path, each) for each in (own.path, root))

    inner = {name: each for name, each in config.folders.items() if is_inside(each.path)}
    del inner[folder]
    denials = [
        rule
        for rule in config.rules
        if rule.decision == "deny"
        and rule.action.startswith("files.")
        and (rule.folder in inner or is_inside(rule.path) or is_inside(rule.resolved_path))
    ]
    return frozenset([(own.path, own.hide), *inner.values(), *denials])
