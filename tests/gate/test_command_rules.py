import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskgate.config.model import Config, Folder, Rule
from deskgate.gate.effects import JOB, Effect
from deskgate.gate.policy import decide, is_open
from deskgate.gate.scopes import scopes_for

FOLDERS = {"a": Folder("/a", read="ask"), "b": Folder("/b"), "closed": Folder("/c", read="deny")}
CONFINED = ("processes.run", "files.read", "files.write")

commands = st.lists(st.sampled_from(["git", "push", "-m", "-f", "a b", "x"]), min_size=1).map(tuple)


def running(command, *more, folder="a", **details):
    return [Effect(action, folder, command=command, **details) for action in (*CONFINED, *more)]


def rule(decision, *command, **narrowing):
    return Rule(decision, "processes.run", command=command or None, **narrowing)


def decision(effects, *rules, grants=()):
    return decide(Config(folders=FOLDERS, rules=rules), grants, "cli", effects).decision


def scopes(effects):
    return scopes_for(Config(folders=FOLDERS), effects)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (("git", "status"), "allow"),
        (("git", "status", "-s"), "allow"),
        (("git",), "ask"),
        (("git", "statusx"), "ask"),
        (("git", "-c", "a=b", "status"), "ask"),
        (("/a/git", "status"), "ask"),
        (None, "ask"),
    ],
)
def test_an_allow_rule_matches_whole_leading_arguments(command, expected):
    assert decision(running(command), rule("allow", "git", "status")) == expected


def test_a_rule_may_use_any_name_of_the_program():
    effects = running(("git", "log"), aliases=("/usr/bin/git",))
    assert decision(effects, rule("allow", "/usr/bin/git", "log")) == "allow"


def test_a_rule_keeps_to_its_folder_and_overrides_no_denial():
    assert decision(running(("ls",), folder="b"), rule("allow", "ls", folder="a")) == "ask"
    assert decision(running(("ls",), folder="closed"), rule("allow", "ls")) == "deny"


def test_a_rule_for_commands_does_not_open_the_file_endpoints():
    write = [Effect("files.write", "a", "/a/x", "x")]
    assert decision(write, rule("allow", "ls"), rule("allow")) == "ask"


def test_a_rule_without_a_command_leaves_the_folder_to_its_own_settings():
    assert decision(running(("ls",)), rule("allow")) == "ask"


@pytest.mark.parametrize(("reach", "other"), [("network", "unconfined"), ("unconfined", "network")])
def test_reach_is_covered_only_when_the_rule_says_so(reach, other):
    effects = running(("npm", "ci"), f"processes.{reach}")
    assert decision(effects, rule("allow", "npm", **{other: True})) == "ask"
    assert decision(effects, rule("allow", "npm", **{reach: True})) == "allow"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (("rm", "-fr", "x"), "deny"),
        (("sudo", "/bin/rm", "x", "-f", "-v", "-r"), "deny"),
        (("C:\\bin\\RM.EXE", "-rf"), "deny"),
        (("rm", "-r", "x"), "ask"),
        (("rmdir", "-rf"), "ask"),
        (("tar", "-rf", "rm"), "ask"),
    ],
)
def test_a_deny_rule_matches_widely(words, expected):
    assert decision(running(None, mentions=(words,)), rule("deny", "rm", "-rf")) == expected


def test_denying_one_command_leaves_the_endpoint_in_the_catalog():
    assert is_open(Config(rules=(rule("deny", "rm"),)), "processes.run")


def test_what_was_settled_asks_no_more_but_can_be_denied():
    effects = running(("ls",), settled=True)
    assert decision(effects) == "allow"
    assert decision(effects, rule("deny", "ls")) == "deny"


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("git commit -a", ["git commit -a", "git commit", "git"]),
        ("npm run build", ["npm run build", "npm run", "npm"]),
        ("python -m pytest -q", ["python -m pytest -q", "python -m pytest", "python"]),
        (f"echo -n {'x' * 500}", ["echo"]),
    ],
)
def test_scopes_are_prefixes_narrowest_first(line, offered):
    found = scopes(running(tuple(line.split())))
    assert [" ".join(scope.rules[0].command) for scope in found] == offered


def test_a_shell_line_has_no_scope_even_if_only_its_folder_asks():
    assert scopes(running(None, mentions=(("ls",),))[1:]) == ()


def test_a_grant_for_a_job_covers_that_job_alone():
    (scope,) = scopes(running(None, "processes.network", job="1"))
    assert not scope.lasting
    assert decision(running(None, "processes.network", job="1"), grants=scope.rules) == "allow"
    assert decision(running(None, job="2"), grants=scope.rules) == "ask"
    assert decision(running((JOB, "1")), grants=scope.rules) == "ask"


@given(commands, st.sets(st.sampled_from(["processes.network", "processes.unconfined"])))
def test_every_scope_settles_its_call_in_its_folder_only(command, reach):
    for scope in scopes(running(command, *reach)):
        assert decision(running(command, *reach), *scope.rules) == "allow"
        assert decision(running(command, *reach, folder="b"), *scope.rules) == "ask"
        assert scope.rules[0].network == ("processes.network" in reach)


@given(commands, commands)
def test_a_deny_rule_catches_whatever_the_same_allow_rule_would(named, command):
    if decision(running(command), rule("allow", *named)) == "allow":
        assert decision(running(command), rule("allow", *named), rule("deny", *named)) == "deny"
