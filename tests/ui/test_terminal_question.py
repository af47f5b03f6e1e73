from deskgate.gate.approvals import Prompt, Question
from deskgate.gate.effects import Effect
from deskgate_ui.headless import question_text


def test_the_terminal_names_the_provider_and_lets_no_escape_through():
    effect = Effect("hub.call", provider="tab\x1b[2K", tool="GET /a")
    asked = question_text(
        Prompt(1, Question("token:me", "call GET /a on tab\x1b[2K", (effect,)), 0), 1
    )
    assert asked.splitlines()[1:3] == [
        "token:me wants to call GET /a on tab\\x1b[2K",
        "  Goes to the hub's client tab\\x1b[2K",
    ]
