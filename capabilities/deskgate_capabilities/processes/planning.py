"""Works out what a call to /processes/run would start, and what that counts as."""

import os
import re
import shlex
from typing import Annotated

from msgspec.structs import replace

from deskgate.config.model import Action
from deskgate.errors import CallError
from deskgate.gate.arguments import PagedArguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context
from deskgate.text import shortened
from deskgate_capabilities.files.guard import Guard
from deskgate_capabilities.files.names import shown
from deskgate_capabilities.processes import programs
from deskgate_capabilities.processes.command import Command, restrictions_in
from deskgate_capabilities.processes.environment import Login
from deskgate_capabilities.processes.masking import masked, masked_command, up_to_a_secret
from deskgate_capabilities.processes.sandbox import Sandbox
from deskgate_capabilities.processes.streams import HAS_TERMINALS
from deskgate_capabilities.processes.trees import Launch
from deskgate_capabilities.processes.words import mentions

LONGEST_INPUT = 1024 * 1024
_LONGEST_COMMAND_BYTES = 128_000  # Linux's bound on one argument
_LONGEST_LABEL = 500

WaitSeconds = Annotated[float, about("How long to wait for it.", ge=0, le=3600)]


class RunArguments(PagedArguments, frozen=True):
    argv: Annotated[list[str], about("Program and arguments. Prefer it to shell.")] | None = None
    shell: Annotated[str, about("Or a line for bash (cmd on Windows).")] | None = None
    cwd: Annotated[str, about("In an exposed folder.")] | None = None
    env: Annotated[dict[str, str], about("Variables to add.", max_length=100)] | None = None
    stdin: Annotated[str, about("Its input.", max_length=LONGEST_INPUT)] = ""
    keep_stdin: Annotated[bool, about("Leave stdin open for more input.")] = False
    pty: Annotated[bool, about("Give it a terminal, for a REPL.")] = False
    wait_seconds: WaitSeconds = 10
    timeout_seconds: Annotated[float, about("End it after this.", gt=0, le=1e7)] | None = None
    network: Annotated[bool, about("It needs the network or a local port.")] = False
    unconfined: Annotated[bool, about("No sandbox. A last resort.")] = False


class Planner:
    """For one call. Blocking."""

    def __init__(
        self, arguments: RunArguments, context: Context, guard: Guard, login: Login
    ) -> None:
        _check(arguments)
        self._arguments = arguments
        self._context = context
        self._login = login
        self.guard = guard
        self.cwd = guard.resolve(arguments.cwd or _only_folder(context), directory=True)
        self.root = guard.place_at(self.cwd.roots[0].route().real, True)
        self.failure: CallError | None = None  # for the caller's ears only once it is allowed

    @property
    def _login_path(self) -> str:
        return self._login.variables()["PATH"]

    def command(self, sandbox: Sandbox) -> Command:
        arguments, root = self._arguments, self.root
        env = arguments.env or {}
        argv = tuple(arguments.argv or programs.shell_argv(arguments.shell or "", self._login_path))
        program = self._find(argv[0])
        real = os.path.realpath(program) if os.path.isabs(program) else program
        if not os.path.isdir(self.cwd.path):
            self.failure = CallError("not_found", f"{self.cwd.label} is not a directory.")
        programs.check_arguments((program, *argv[1:]))
        no_sandbox = None if arguments.unconfined else sandbox.problem(self.guard, root.path)
        unconfined = arguments.unconfined or bool(no_sandbox)
        closed_to_writes = root.runs_by_itself or root.decision("files.write") == "deny"
        read_only = closed_to_writes and not unconfined
        environment = self._login.environment(network=arguments.network, unconfined=unconfined)
        if not unconfined:
            environment.pop("HOME", None)  # the sandbox has its own
        return Command(
            launch=Launch((program, *argv[1:]), self.cwd.path, environment | env, arguments.pty),
            real_program=real,
            line=arguments.shell or shlex.join(argv),
            label=shortened(
                masked(arguments.shell) if arguments.shell else masked_command(argv), _LONGEST_LABEL
            ),
            env=env,
            folder=root.folder,
            root=root.path,
            network=arguments.network,
            unconfined=unconfined,
            no_sandbox_because=no_sandbox,
            read_only=read_only,
            effects=self._effects(program, real, argv[1:], unconfined, read_only),
            restrictions=restrictions_in(self._context.config, root.folder, root.path),
        )

    def _find(self, name: str) -> str:
        path = (self._arguments.env or {}).get("PATH") or self._login_path
        program = programs.find_program(name, self.cwd.path, path)
        if program is None:
            self.failure = _not_found(name, path)
        return program or name

    def _effects(
        self, program: str, real: str, rest: tuple[str, ...], unconfined: bool, read_only: bool
    ) -> tuple[Effect, ...]:
        arguments, root = self._arguments, self.root
        actions: list[Action] = ["processes.run"]
        # Nothing keeps an unconfined command off the network, so a denial of that stops it.
        offline = self._context.decide(Effect("processes.network")).decision == "deny"
        if arguments.network or (unconfined and offline):
            actions.append("processes.network")
        if unconfined:
            actions.append("processes.unconfined")
        effects = [Effect(action, each.name) for action in actions for each in root.roots]
        effects.append(root.effect("files.read", tree=True))
        if self.cwd.path != root.path:
            effects.append(self.cwd.effect("files.read", tree=True))
        if not read_only:
            effects.append(root.effect("files.write", tree=True))

        texts = [arguments.stdin, *(arguments.env or {}).values()]
        said = (*mentions((shown(program), *rest), texts), (shown(real), *rest))
        command = None
        aliases: tuple[str, ...] = ()
        if arguments.argv and not arguments.env:
            exposed = [each.route().real for each in self.guard.roots]
            names = programs.names_of(program, self._login_path, root.path, exposed)
            # A rule made from this goes into the config, where no secret belongs.
            command, aliases = up_to_a_secret((shown(names[0]), *rest)), names[1:]
        return tuple(replace(e, command=command, aliases=aliases, mentions=said) for e in effects)


def _check(arguments: RunArguments) -> None:
    if (arguments.argv is None) == (arguments.shell is None):
        raise CallError("invalid", "Give either argv or shell.")
    words = arguments.argv or [arguments.shell or ""]
    if not words[0].strip():
        raise CallError("invalid", "The command is empty.")
    env = arguments.env or {}
    if not all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) for name in env):
        raise CallError("invalid", "A name in env may hold only letters, digits and _.")
    everything = " ".join([*words, *env, *env.values()])
    if "\0" in everything:
        raise CallError("invalid", "The command or env holds a NUL character, which none can.")
    if len(everything.encode()) > _LONGEST_COMMAND_BYTES or len(words) > 4000:
        raise CallError("too_large", "The command is too long. Pass long text as stdin.")
    if arguments.pty and not HAS_TERMINALS:
        raise CallError(
            "unavailable", "There is no pty on Windows. Use keep_stdin, as with `python -i`."
        )


def _only_folder(context: Context) -> str:
    folders = list(context.config.folders)
    if len(folders) != 1:
        raise CallError("invalid", "Give cwd, in one of the folders that /files/folders lists.")
    return folders[0]


def _not_found(name: str, path: str) -> CallError:
    message = f'There is no program "{shortened(masked(name))}"'
    if " " in name:
        return CallError("not_found", f"{message}. Give each argument as its own item of argv.")
    if os.path.dirname(name):
        return CallError("not_found", f"{message}, or it is not executable.")
    advice = "Give its path, or use shell for a built-in such as cd."
    return CallError("not_found", f"{message} on the PATH. {advice}", excerpt=f"PATH={shown(path)}")
