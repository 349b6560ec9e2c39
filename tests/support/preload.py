"""The work that each command would repeat, done once in the server that `forks` starts."""

import importlib

from driftwatch.documents.fields import Model

for name in (
    "pytest",  # each fork imports the script that started the tests
    "driftwatch.cli.main",
    "driftwatch.app.daemon.process",
    "driftwatch.notify.slack",
    "driftwatch.store.jobs",
    "driftwatch.targets.providers.direct",
    "driftwatch.web.server",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
):
    importlib.import_module(name)


def _build_validators(model):
    for subclass in model.__subclasses__():
        subclass.model_rebuild(raise_errors=False)
        _build_validators(subclass)


_build_validators(Model)
