"""What gives a secret away, whatever name it goes under. In each, the only group is the secret."""

import re

SECRETS_BY_LOOK = [
    re.compile(pattern)
    for pattern in (
        # A URL's password, unless it is a port and the @ comes later.
        r"://[^\s/:@]{0,256}:(?!\d+(?:[/?]|$))([^\s/]+(?=@)|\S{1,512}(?=@))",
        r"(?i:https?)://([^\s/:@]{16,})(?=:?@)",
        r"""\b(?i:bearer) +([^\s"']+)""",
        r"\b((?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|hf_|npm_|ntn_|pypi-"
        r"|AIza)[\w-]{16,}|A[KS]IA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w.-]{16,})",
    )
]
