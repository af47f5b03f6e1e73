"""What can be called, and the middleware chain that every call passes."""

from deskgate.catalog.catalog import Catalog, Handler, Middleware, Next
from deskgate.catalog.descriptor import METHODS, Descriptor, Method, PathType
from deskgate.catalog.invocation import Auth, Invocation, Progress

__all__ = [
    "METHODS",
    "Auth",
    "Catalog",
    "Descriptor",
    "Handler",
    "Invocation",
    "Method",
    "Middleware",
    "Next",
    "PathType",
    "Progress",
]
