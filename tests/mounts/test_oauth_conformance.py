"""The MCP conformance suite's scenarios for OAuth clients.

Left out: basic-cimd, which needs a metadata document on the web, and the two client-credentials
ones, in which no person signs in.
"""

import sys
from pathlib import Path

import pytest

from tests.support import peers
from tests.support.desktop import Desktop

pytestmark = pytest.mark.peers

SCENARIOS = [
    "metadata-default", "metadata-var1",
    "scope-from-www-authenticate", "scope-from-scopes-supported", "scope-omitted-when-undefined",
    "scope-step-up", "scope-retry-limit",
    "token-endpoint-auth-basic", "token-endpoint-auth-post", "token-endpoint-auth-none",
    "resource-mismatch", "pre-registration",
    "2025-03-26-oauth-metadata-backcompat", "2025-03-26-oauth-endpoint-fallback",
]  # fmt: skip


def run(scenario, home):
    with Desktop(home, display=False) as session:
        session.start_keyring()
        session.env["PYTHONPATH"] = str(Path(__file__).parents[2])
        done = session.run(
            *peers.node_command(peers.CONFORMANCE),
            *("client", "--scenario", f"auth/{scenario}"),
            *("--command", f"{sys.executable} -m tests.support.oauth_client"),
            cwd=home,
            timeout=60,
        )
    return done.stdout + done.stderr


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario(scenario, home):
    said = run(scenario, home)
    assert "OVERALL: PASSED" in said and " 0 failed, 0 warnings" in said, said


@pytest.mark.parametrize("scenario", ["metadata-var2", "metadata-var3"])
def test_metadata_that_names_another_issuer_is_refused(scenario, home):
    """These two fail, since RFC 8414, section 3.3, forbids using what their servers publish."""
    assert "/tenant1' has a different issuer" in run(scenario, home)
