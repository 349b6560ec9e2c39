"""The names of watches. Each environment of a watch is a watch of its own, such as `support@eu`."""

_AT = "@"  # no name in a config has one


def in_environment(watch: str, environment: str | None) -> str:
    return f"{watch}{_AT}{environment}" if environment else watch


def suite_of(name: str) -> str:
    """The watch's name in the config."""
    return name.partition(_AT)[0]


def environment_of(name: str) -> str | None:
    return name.partition(_AT)[2] or None


def name_json(name: str) -> dict[str, str | None]:
    return {"watch": suite_of(name), "environment": environment_of(name)}


def name_labels(name: str) -> dict[str, str]:
    """A watch without environments has no such label."""
    return {label: value for label, value in name_json(name).items() if value}
