"""The port's limits. A stranger is a socket or a session that has shown no token yet."""

_MB = 1024 * 1024

CLIENTS = 500
PATHS_PER_CLIENT = 5000
ID_LENGTH = 200
CATALOG_BYTES_IN_ALL = 256 * _MB

UNREGISTERED = 1024  # connections; one more displaces the oldest
REGISTER_SECONDS: float = 10
PING_SECONDS: float = 30
MISSED_PINGS = 3

UNSENT_BYTES = 32 * _MB  # for one client
UNSENT_MESSAGES = 8192

SOCKETS = 4096
STRANGERS = 1024
STRANGER_BYTES_IN_ALL = 64 * _MB
STRANGER_SECONDS: float = 10
IDLE_SECONDS = 75  # longer than HTTP clients keep a socket, so that no request crosses its end
PARTING_SECONDS = 1  # for a close frame to get through

POLL_SECONDS = 25
LONGEST_POLL_SECONDS = 60
