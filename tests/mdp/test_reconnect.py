import pytest

from deskgate.mdp.failures import Evicted, Offline, SessionLost
from deskgate.mdp.reconnect import Backoff, Reconnect


@pytest.mark.parametrize(("loopback", "cap"), [(True, 5), (False, 30)])
def test_at_once_then_jittered_up_to_the_cap(loopback, cap):
    backoff = Backoff(Reconnect(), loopback=loopback)
    delays = [backoff.after(Offline(), 0.01)[1] for _ in range(2000)]
    assert delays[0] == 0 < delays[1]
    assert all(cap / 2 <= delay <= cap for delay in delays[10:])
    assert len(set(delays)) > 1000
    assert backoff.after(Offline(), 60)[1] == 0


def test_evictions_slow_down_even_when_the_connection_held_in_between():
    backoff = Backoff(Reconnect(), loopback=True)
    for least in (30, 60, 120, 240, 480, 600, 600):
        assert least <= backoff.after(Evicted(), 300)[1] <= 1.2 * least
    backoff.after(Offline(), 300)
    assert backoff.after(Evicted(), 300)[1] <= 36


def test_only_a_session_lost_twice_in_short_order_is_an_eviction():
    backoff = Backoff(Reconnect(), loopback=True)
    history = [(SessionLost(), 1), (SessionLost(), 900), (Offline(), 0), (SessionLost(), 1)]
    assert {backoff.after(*each)[0].state for each in history} == {"offline"}
    assert isinstance(backoff.after(SessionLost(), 1)[0], Evicted)
