"""For methods that Qt calls: an exception that escapes from one can crash PySide."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def guarded(method: Method) -> Method:
    """Report a fault as an uncaught one, and return None."""

    @wraps(method)
    def safely(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception as fault:
            sys.excepthook(type(fault), fault, fault.__traceback__)
            return None

    return cast(Method, safely)
