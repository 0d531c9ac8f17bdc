"""The `copom` command. Each subcommand imports what it needs, so that `--help` is instant."""

import codecs
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from knowledge.errors import CopomError

app = typer.Typer(
    help="Answers from the Copom's minutes and statements and the Focus survey, with the sentence.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, and so secrets
)


class DocumentChoice(StrEnum):
    ata = "ata"
    comunicado = "comunicado"


SourceOption = Annotated[
    str | None,
    typer.Option(help="bcb (the default), sample, or a folder. Overrides COPOM_SOURCE."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print the reply's tables as CSV.")]
Meetings = Annotated[
    list[str] | None,
    typer.Argument(help="279, jun/26, penúltima, 2024, 200-280… The latest by default."),
]


@app.callback()
def options(context: typer.Context, source: SourceOption = None) -> None:
    """`--source` may come before the subcommand too."""
    context.default_map = {str(context.invoked_subcommand): {"source": source}}


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(help="The HTTP port. Overrides COPOM_PORT.")] = None,
    source: SourceOption = None,
) -> None:
    """Serve HTTP, keep the index fresh and, given its tokens, answer in Slack."""
    from bot.serve import run
    from bot.settings import load_settings

    run(load_settings(source=source, port=port))


@app.command()
def ask(
    question: Annotated[list[str] | None, typer.Argument(help="In Portuguese or English.")] = None,
    as_json: JsonOption = False,
    as_csv: Csv = False,
    batch: Annotated[
        bool, typer.Option("--batch", help="Answer JSON lines from standard input.")
    ] = False,
    source: SourceOption = None,
) -> None:
    """Answer a question."""
    if batch == bool(question):
        raise CopomError("Give either a question or --batch.")
    if batch and as_csv:
        raise CopomError("--batch prints JSON: drop --csv.")
    if question:
        _run("ask", source, as_json, as_csv, question=" ".join(question), history=[])
    from bot.batch import answer_lines
    from bot.dispatch import connected

    lines = codecs.iterdecode(sys.stdin.buffer, "utf-8-sig", errors="replace")
    with connected(source) as call:
        if problems := answer_lines(lines, call):
            raise CopomError("\n".join(problems))


@app.command()
def gap(
    meetings: Meetings = None,
    as_json: JsonOption = False,
    as_csv: Csv = False,
    source: SourceOption = None,
) -> None:
    """The Copom against Focus, as /copom-gap posts it."""
    _run("gap", source, as_json, as_csv, meetings=" ".join(meetings or ()), each=as_json)


@app.command()
def digest(
    meetings: Meetings = None,
    document: Annotated[
        DocumentChoice | None, typer.Option(case_sensitive=False, help="The newest by default.")
    ] = None,
    as_json: JsonOption = False,
    as_csv: Csv = False,
    source: SourceOption = None,
) -> None:
    """What the digest posts for a document."""
    _run("digest", source, as_json, as_csv, meetings=" ".join(meetings or ()), document=document)


@app.command()
def facts(
    meetings: Meetings = None,
    as_json: JsonOption = False,
    as_csv: Csv = False,
    source: SourceOption = None,
) -> None:
    """A meeting's decision, vote, projections and assumptions."""
    _run("facts", source, as_json, as_csv, meetings=" ".join(meetings or ()))


@app.command()
def reindex(
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help='Let a rejected input in: "ata 281", focus…'),
    ] = None,
    as_json: JsonOption = False,
    source: SourceOption = None,
) -> None:
    """Fetch, build a candidate, gate it and swap. Exits 1 if anything was rejected."""
    _run("reindex", source, as_json, accept=accept or [])


@app.command()
def rollback(source: SourceOption = None) -> None:
    """Restore the previous generation, and hold it until `copom reindex`."""
    _run("rollback", source, as_json=False)


@app.command()
def status(as_json: JsonOption = False, source: SourceOption = None) -> None:
    """Report the live generation, each source's age, the last gate and the coming polls."""
    _run("status", source, as_json)


@app.command("eval")
def evaluate(
    cases: Annotated[Path | None, typer.Option(help="More cases, from a file of yours.")] = None,
    question_set: Annotated[
        Path | None, typer.Option("--set", help="Instead, score this set of JSON lines.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit 1 under this score [the gate's].")
    ] = None,
    samples: Annotated[int, typer.Option(min=1, help="The judge's samples a case.")] = 3,
    ablations: Annotated[
        bool, typer.Option("--ablations", help="Instead, measure each stage of the search.")
    ] = False,
    against: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Ablate, and compare this embedding model with ours."),
    ] = None,
    as_json: JsonOption = False,
    source: SourceOption = None,
) -> None:
    """Score the live generation on the golden set."""
    cases_file = str(cases.resolve()) if cases else None
    if question_set and (cases or ablations or against):
        raise CopomError("--set goes with neither --cases nor the ablations.")
    if ablations or against:
        _run("ablate", source, as_json, cases_file=cases_file, against=against)
    files = {"cases_file": cases_file, "set_file": question_set and str(question_set.resolve())}
    _run("evaluate", source, as_json, False, threshold=threshold, samples=samples, **files)


@app.command()
def trace(
    trace_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    as_json: JsonOption = False,
    cases: Annotated[
        bool, typer.Option("--cases", help="Print what was missed, as golden cases to fill in.")
    ] = False,
    source: SourceOption = None,
) -> None:
    """Tell how one answer came about or, with no id, summarise them all."""
    from bot.settings import load_settings
    from bot.telemetry.report import describe_traces, golden_drafts
    from bot.terminal import print_text

    settings = load_settings(source=source)
    if cases and (trace_id or as_json):
        raise CopomError("--cases takes neither an id nor --json.")
    if cases:
        sys.stdout.buffer.write(golden_drafts(settings))
    else:
        print_text(describe_traces(settings, trace_id, as_json=as_json))


@app.command()
def doctor(source: SourceOption = None) -> None:
    """Check the settings and every service, and say how to fix what is wrong."""
    from bot.doctor import diagnose
    from bot.settings import load_settings
    from bot.terminal import print_text

    findings = diagnose(load_settings(source=source))
    print_text("\n".join(map(str, findings)))
    raise typer.Exit(int(any(finding.status == "failed" for finding in findings)))


def _run(
    operation: str, source: str | None, as_json: bool, as_csv: bool = False, **arguments: object
) -> NoReturn:
    from bot.dispatch import connected
    from bot.tables import csv_of_replies
    from bot.terminal import print_json, print_reply, print_text

    if as_json and as_csv:
        raise CopomError("Give either --json or --csv.")
    with connected(source) as call:
        output = call(operation, **arguments)
    if as_csv:
        sys.stdout.buffer.write(csv_of_replies(output.replies))
        raise typer.Exit
    for reply in output.replies:
        if as_json:
            print_json(reply.data if operation == "facts" else reply.to_json())
        else:
            print_reply(reply)
    if as_json and output.data is not None:
        print_json(output.data)
    elif output.text:
        print_text(output.text)
    raise typer.Exit(output.exit_code)


def main() -> None:
    try:
        app()
    except CopomError as error:
        sys.exit(f"copom: {error}")
