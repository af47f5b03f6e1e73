import os

from hypothesis import given
from hypothesis import strategies as st

from deskgate.config.load import parse
from deskgate.config.model import Config, Folder, Rule
from deskgate.gate.effects import Effect
from deskgate.gate.policy import decide, is_open
from deskgate.gate.scopes import scopes_for

ROOT = os.path.abspath("/exposed")
ORDER = ["allow", "ask", "deny"]


def on(inside, action="files.write", **more):
    return Effect(action, "r", os.path.normpath(f"{ROOT}/{inside}"), inside, **more)


def config(*rules, **levels):
    return Config(folders={"r": Folder(ROOT, **levels)}, rules=rules)


insides = st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=3).map("/".join)
actions = st.sampled_from(["files.read", "files.write"])
levels = st.sampled_from(ORDER)
effects = st.builds(on, insides, actions, risk=st.sampled_from([None, None, "no_undo"]))
rules = st.builds(
    Rule,
    decision=st.sampled_from(["allow", "deny"]),
    action=actions,
    caller=st.sampled_from([None, "cli", "mcp:a"]),
    path=st.none() | insides.map(lambda inside: on(inside).path),
)


@given(st.lists(rules, max_size=4), levels, levels, st.lists(effects, min_size=1, max_size=3))
def test_the_strictest_effect_decides_and_rule_order_does_not(rules, read, write, effects):
    forwards, backwards = (config(*each, read=read, write=write) for each in (rules, rules[::-1]))
    each = [decide(forwards, (), "cli", [effect]).decision for effect in effects]
    assert decide(backwards, (), "cli", effects).decision == max(each, key=ORDER.index)


@given(st.lists(rules, max_size=4), levels, effects)
def test_allow_rules_and_grants_turn_a_plain_ask_into_allow_and_nothing_else(rules, level, effect):
    blanket = Rule("allow", effect.action)
    before = decide(config(*rules, read=level, write=level), (), "cli", [effect]).decision
    by_rule = decide(config(*rules, blanket, read=level, write=level), (), "cli", [effect])
    by_grant = decide(config(*rules, read=level, write=level), [blanket], "cli", [effect])
    expected = "allow" if before == "ask" and not effect.risk else before
    assert by_rule.decision == by_grant.decision == expected


def test_a_risky_change_asks_even_where_writing_is_allowed():
    assert decide(config(write="allow"), (), "cli", [on("a", risk="runs_by_itself")])[0] == "ask"


def test_a_path_rule_covers_whole_names_below_it():
    allowing = config(Rule("allow", "files.write", path=on("docs").path))
    assert decide(allowing, (), "cli", [on("docs/a")]) == ("allow", "rule 1")
    assert decide(allowing, (), "cli", [on("docs-2/a")]) == ("ask", "folders.r.write")
    assert decide(allowing, (), "cli", [on("DOCS/a")]).decision == "ask"


def test_a_deny_rule_holds_for_any_case_or_normal_form():
    denying = config(Rule("deny", "files.read", path=on("Caf\u00e9").path))
    assert decide(denying, (), "cli", [on("cafe\u0301/a", "files.read")]) == ("deny", "rule 1")


def test_a_deny_rule_written_through_a_link_holds_for_the_real_path(tmp_path):
    real = tmp_path.resolve()
    (real / "link").symlink_to(real / "private")
    denying = parse(
        f"[folders.r]\npath = '{real}'\n"
        "[[rules]]\ndecision = 'deny'\naction = 'files.read'\npath = 'r/link'"
    )
    effect = Effect("files.read", "r", str(real / "private" / "a"), "private/a")
    assert decide(denying, (), "cli", [effect]).decision == "deny"


def test_only_a_blanket_deny_closes_an_action():
    assert is_open(config(Rule("deny", "files.read", caller="cli")), "files.read")
    assert is_open(config(Rule("deny", "files.read", path=on("a").path)), "files.read")
    assert not is_open(config(Rule("deny", "files.read")), "files.read")
    assert not is_open(config(write="deny"), "files.write")
    assert not is_open(Config(), "files.read")


def test_scopes_go_from_the_file_to_the_folder_and_each_settles_the_call():
    effect = on("docs/a.md")
    scopes = scopes_for(config(), [effect])
    assert [scope.label for scope in scopes] == [
        "changing r/docs/a.md",
        "changing everything in r/docs",
        "changing everything in r",
    ]
    assert all(decide(config(), scope.rules, "cli", [effect])[0] == "allow" for scope in scopes)
    assert decide(config(), scopes[0].rules, "cli", [on("docs/b.md")]).decision == "ask"
    assert scopes_for(config(), [on("a", risk="no_undo")]) == ()
