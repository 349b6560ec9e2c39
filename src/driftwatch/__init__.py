"""Watches a production LLM system and pages on-call only when it has really got worse.

The names here are the public Python API. Each is imported on first use, so that importing the
package costs nothing. The modules below it may change in any release.
"""

TYPE_CHECKING = False  # type checkers take it for true, and `typing` is slow to import

if TYPE_CHECKING:
    from driftwatch.api import (
        BaselineResult,
        Comparison,
        Deploy,
        Incident,
        Project,
        RunResult,
        RunSummary,
        Status,
        StoreError,
        UserError,
        Watch,
        load,
    )

__all__ = [
    "BaselineResult",
    "Comparison",
    "Deploy",
    "Incident",
    "Project",
    "RunResult",
    "RunSummary",
    "Status",
    "StoreError",
    "UserError",
    "Watch",
    "load",
]

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one that this gives

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from driftwatch import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__
