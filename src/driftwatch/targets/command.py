"""The `command` kind: a program, run with no shell in a fresh folder."""

import asyncio
import os
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    WithJsonSchema,
    model_validator,
)

from driftwatch.documents.fields import Label, ProjectPath, TextList, Timeout, read_secret
from driftwatch.records.calls import Reply, Request, Usage
from driftwatch.records.digests import digest_of, digest_of_bytes
from driftwatch.records.faults import UserError
from driftwatch.targets.agents import PRESETS, Launch, Output
from driftwatch.targets.attempt_folder import remove_abandoned
from driftwatch.targets.caller import Sender
from driftwatch.targets.failures import SendError
from driftwatch.targets.processes import Finished, run_program
from driftwatch.targets.reply_paths import ReplyPaths
from driftwatch.targets.secrecy import hide, is_secret_name, secrets_in_arguments
from driftwatch.targets.settings import CommonSettings, Retries
from driftwatch.targets.templates import Template, files_named
from driftwatch.targets.variables import messages_of, missing_history, variables_of, without_fixture
from driftwatch.targets.workspace import File, Workspace, files_to_copy, read_files

_SHELL_WORDS = {"|", "||", "&&", ";", ">", ">>", "<", "2>&1"}


@dataclass(slots=True)
class _Kept:
    """What the turns of one conversation share."""

    space: Workspace
    spent: Usage = field(default_factory=Usage)


# Set in the task that is playing a conversation.
_kept: ContextVar[_Kept | None] = ContextVar("kept", default=None)


def _split(command: Any) -> Any:
    if not isinstance(command, str):
        return command
    words = shlex.split(command.replace("{{ ", "{{").replace(" }}", "}}"))
    if _SHELL_WORDS.intersection(words):
        raise ValueError("is run with no shell; put pipes and redirections in a script")
    return words


def _inside(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise ValueError("must be a name inside the attempt's folder")
    return path.as_posix()


def _by_name(files: Any) -> Any:
    """A listed file keeps its path. One from outside the project keeps only its name."""
    names = [files] if isinstance(files, str) else files
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        return files
    return {
        Path(n).name if n.startswith(("/", "~")) or ".." in Path(n).parts else n: n for n in names
    }


def _by_variable(env: Any) -> Any:
    names = [env] if isinstance(env, str) else env
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return dict.fromkeys(names)
    return env


_LIST_OR_MAPPING = WithJsonSchema({"type": ["array", "object", "string"]})
Inside = Annotated[str, AfterValidator(_inside)]
Arguments = Annotated[
    tuple[str, ...], BeforeValidator(_split), WithJsonSchema({"type": ["array", "string"]})
]
Files = Annotated[dict[Inside, ProjectPath], BeforeValidator(_by_name), _LIST_OR_MAPPING]
Variables = Annotated[dict[str, SecretStr | None], BeforeValidator(_by_variable), _LIST_OR_MAPPING]


class CommandSettings(CommonSettings):
    kind: Literal["command"]
    command: Arguments = Field((), repr=False)
    preset: Literal["claude", "opencode"] | None = None
    model: Label | None = None
    system: str | None = None
    prompt: str = "{{ input }}"
    tools: TextList = ()
    copied: Files = Field(default_factory=dict, alias="files")
    env: Variables = Field(default_factory=dict)
    env_files: dict[str, ProjectPath] = Field(default_factory=dict)
    verdict_file: Inside | None = None
    reply: ReplyPaths = Field(default_factory=ReplyPaths)
    timeout: Timeout = 600.0
    retries: Retries = 0

    def files(self, root: Path) -> tuple[Path, ...]:
        return (*files_named(root, self.system, self.prompt), *files_to_copy(self.copied).values())

    @model_validator(mode="after")
    def _is_runnable(self) -> Self:
        if not (self.command or self.preset):
            raise ValueError("set `command`, or a `preset`")
        if self.tools and not self.preset:
            raise ValueError("`tools` needs a `preset`; give your own program's flags in `command`")
        if not all(name.isidentifier() for name in (*self.env, *self.env_files)):
            raise ValueError("`env` must list names of variables, or map each name to its value")
        if self.verdict_file in self.copied:
            raise ValueError("`verdict_file` may not be one of `files`: the program must write it")
        return self


class CommandSender(Sender):
    def __init__(self, settings: CommandSettings, root: Path) -> None:
        self._settings = settings
        self._preset = PRESETS[settings.preset] if settings.preset else None
        self._launch = Launch(())
        self._tidied = False
        if self._preset:
            self._launch = self._preset.launch(
                settings.model, settings.tools, settings.verdict_file
            )
        known = {name: path for name, path in settings.copied.items() if "${" not in str(path)}
        if any(root.resolve().is_relative_to(path.resolve()) for path in known.values()):
            raise UserError("`files` takes in the whole project, answers too; name only parts")
        self._files = read_files(files_to_copy(known))
        self._prompt = Template.of_setting(settings.prompt, "prompt", root)
        self._system = Template.of_setting(settings.system or "", "system", root)
        words = settings.command or (settings.preset or "",)
        self._arguments = [Template(self._located(word, root), "command") for word in words]
        self._names = self._prompt.names.union(*(t.names for t in (self._system, *self._arguments)))
        self.requested = settings.model
        self.secrets = set(secrets_in_arguments(words))
        portable = [Path(word).name if word.startswith("/") else word for word in words]
        self.setup = {
            "command": digest_of([settings.preset, [hide(w, self.secrets) for w in portable[1:]]]),
            "prompt": digest_of([self._system.source, self._prompt.source]),
            "tools": digest_of(sorted(settings.tools)),
            "files": digest_of({n: digest_of_bytes(f.content) for n, f in self._files.items()}),
            "reply": digest_of([settings.verdict_file, settings.reply.digest]),
        }

    def _located(self, word: str, root: Path) -> str:
        """The program runs elsewhere, so a script in the project needs its whole path."""
        in_folder = word.removeprefix("./") in (*self._files, self._settings.verdict_file)
        # Not Path.is_file, which raises for a long argument.
        is_script = not in_folder and {".", "/"} & set(word) and os.path.isfile(root / word)  # noqa: PTH113
        return str(root.absolute() / word) if is_script else word

    def prepare(self, request: Request) -> tuple[list[str], str, dict[str, File]]:
        """The arguments, the standard input and the folder's files."""
        if request.route is not None and "route" not in self._names:
            raise SendError("the case has a `route`; add {{ route }} to `command` or `prompt`")
        if request.script and request.script.tool_results and self._preset:
            raise SendError("a preset runs its own tools, so the case cannot give `tool_results`")
        self._settings.reply.require_tool_calls(request)
        fixture, is_first = request.fixture, not request.earlier
        variables = variables_of(without_fixture(request), self._names)
        if fixture:
            if fixture.name == self._settings.verdict_file:
                raise SendError("the fixture has the name of `verdict_file`; rename one")
            text = "" if b"\0" in fixture.content else fixture.content.decode(errors="replace")
            variables = {"input": text, **variables, "fixture": text, "fixture_name": fixture.name}
        if not self._preset and missing_history(request, self._names):
            variables["input"] = messages_of(without_fixture(request))
        arguments = [part.text(variables) for part in self._arguments]
        stdin, system = self._prompt.text(variables), self._system.text(variables)
        if self._preset and fixture and is_first and not self._names & {"fixture", "fixture_name"}:
            stdin += f"\n\nThe file {fixture.name} is in your working folder."
        if system and self._preset and self._preset.system_flag:
            arguments += [self._preset.system_flag, system]
        elif system and (is_first or not self._preset):
            stdin = f"{system}\n\n{stdin}"
        prefix = self._preset and self._preset.command_prefix
        if prefix and stdin.startswith(prefix) and not self._prompt.source.startswith(prefix):
            stdin = f" {stdin}"  # only `prompt` may give a command; a case's text is for the model
        flags = self._launch.arguments
        if self._preset and request.script:
            flags = self._preset.converse(flags, None if is_first else request.session)
        return [*arguments, *flags], stdin, self._files_for(request)

    def _files_for(self, request: Request) -> dict[str, File]:
        fixture = request.fixture
        return {**self._files, fixture.name: File(fixture.content)} if fixture else self._files

    @asynccontextmanager
    async def conversation(self, request: Request) -> AsyncIterator[None]:
        """All turns run in one folder, with one `HOME`."""
        await self.start()
        async with Workspace(self._files_for(request)) as space:
            token = _kept.set(_Kept(space))
            try:
                yield
            finally:
                _kept.reset(token)

    async def start(self) -> None:
        if not self._tidied:
            self._tidied = True
            await asyncio.to_thread(remove_abandoned)

    async def send(self, request: Request) -> Reply:
        arguments, stdin, files = self.prepare(request)
        named = self._named_variables()
        kept = _kept.get()
        async with nullcontext(kept.space) if kept else Workspace(files) as space:
            await asyncio.to_thread(space.fill)
            if kept and self._settings.verdict_file:
                space.discard(self._settings.verdict_file)
            environment = {
                "PATH": os.environ.get("PATH", os.defpath),
                "LANG": "C.UTF-8",
                "HOME": str(space.home),
                "TMPDIR": str(space.scratch),
                **named,
                **self._launch.environment,
            }
            finished = await run_program(
                arguments,
                stdin,
                space.folder,
                environment,
                held=space.holders,
                stop_at=self._preset.stop_at if self._preset else None,
            )
            spent = kept.spent if kept else Usage()
            reply = await self.worker.run(lambda: self._read(finished, space, environment, spent))
            if kept:
                kept.spent += reply.usage
            return reply

    def _named_variables(self) -> dict[str, str]:
        named = {
            name: os.environ[name] if value is None else value.get_secret_value()
            for name, value in self._settings.env.items()
            if value is not None or name in os.environ
        }
        self.secrets.update(value for name, value in named.items() if is_secret_name(name))
        for name, path in self._settings.env_files.items():
            named[name] = read_secret(None, path) or ""
            self.secrets.add(named[name])
        return named

    def _read(
        self, finished: Finished, space: Workspace, environment: dict[str, str], spent: Usage
    ) -> Reply:
        printed = Output(finished.stdout, finished.stderr, environment, spent)
        agent = self._read_agent(finished.status, printed)
        name = self._settings.verdict_file
        output: str | None = agent.text if agent else finished.stdout.removesuffix("\n")
        said = output or ""
        if name:
            output = space.read(name)
        reply = Reply(said, malformed=f"the program did not write {name}")
        if output is not None:
            reply = self._settings.reply.read(output, self.requested)
        if agent:
            reply = replace(
                agent,
                text=reply.text,
                body=reply.body,
                malformed=reply.malformed,
                context=reply.context,
                sources=reply.sources,
                versions=reply.versions,
            )
        elif name:
            reply = replace(reply, trace=reply.trace or said or None)
        diff = space.diff(name, self._preset.housekeeping if self._preset else ())
        usage = replace(reply.usage, seconds=finished.seconds)
        return replace(reply, usage=usage, diff=diff)

    def _read_agent(self, status: int, output: Output) -> Reply | None:
        """A preset's own account of a failure says more than the exit status does."""
        reply = None
        if self._preset and (output.stdout.strip() or not status):
            try:
                reply = self._preset.read(output, self.requested)
            except SendError as error:
                if not error.fatal:  # a fatal one has its cause already
                    error.detail = f"{error.detail} {output.stderr}"
                raise
        if status and not (reply and (reply.cut_off or reply.blocked)):
            how = "was killed by signal" if status < 0 else "exited with status"
            raise SendError(
                f"the program {how} {abs(status)}",
                output.stderr.strip() or output.stdout,
                retry=True,
                usage=reply.usage if reply else Usage(),
            )
        return reply
