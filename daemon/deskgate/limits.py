"""The bounds that every door shares."""

MESSAGE_BYTES = 16 * 1024 * 1024
NESTING_LEVELS = 64

CALLS_PER_CALLER = 256
PROMPTS_PER_CALLER = 20
# A caller picks its own name, so the limits per caller need a ceiling over all of them.
CALLS_IN_ALL = 4096
PROMPTS_IN_ALL = 200

RESULT_BYTES = 32 * 1024
LARGEST_RESULT_BYTES = 8 * 1024 * 1024
