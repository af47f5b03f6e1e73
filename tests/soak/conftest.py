from tests.soak.scale import SEED


def pytest_report_header():
    return f"soak seed: {SEED}"
