"""The `phonascope` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from phonascope.cli.flags import add_reading_flags, reading_settings
from phonascope.cli.process import share_the_cores, speak_utf8
from phonascope.errors import PhonascopeError
from phonascope.workflow.machine import tune_memory


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments, others = parser.parse_known_args(argv)
    if others and arguments.command is not _run:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    arguments.others = others
    try:
        if argv is None:
            speak_utf8()
            tune_memory()
        return arguments.command(arguments)
    except (PhonascopeError, OSError) as error:
        print(f"phonascope: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="phonascope", description="Classify voice disorders from recordings.")
    parser.add_argument("--version", action="version", version=version("phonascope"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser(
        "run",
        help="run a study on a folder or a sheet, or the studies of a config",
        usage="phonascope run [FOLDER | SHEET] [options] [Snakemake's options]",
        description="Run a study on FOLDER, whose subfolders are the classes, or on SHEET, a CSV, TSV or xlsx file "
        "with the columns path, speaker and label. Without either, run the config's studies, by default the demo. "
        "Other options, such as --profile slurm and --dry-run, go to Snakemake.",
        allow_abbrev=False,
    )
    run.add_argument("--directory", "-d", type=Path, default=Path(), help="where results/ and work/ go")
    run.add_argument(
        "--configfile", "--configfiles", nargs="+", action="extend", default=[], metavar="FILE", help="your config"
    )
    add_reading_flags(run)
    add = run.add_argument_group("the study").add_argument
    add("--task", action="append", help="use only the recordings of this task; repeat it with --unit")
    add("--control", action="append", metavar="LABEL", help="a label of controls; it may be repeated")
    add("--no-control", action="store_true", help="no class is a control class")
    add("--target", metavar="COLUMN", help="predict this column's number or grade, such as a rating of severity")
    add("--unit", choices=["recording", "visit", "speaker"], help="what gets one decision")
    add("--exclude", action="append", metavar="NAME", help="leave out this recording; it may be repeated")
    add("--folds", type=int, metavar="N", help="the number of folds (default: 5)")
    add("--max-loss", type=float, metavar="SHARE", help="the share of a class that may be unusable (default: 0.1)")
    add("--min-duration", type=float, metavar="SECONDS", help="the least sound in a recording (default: 0.5)")
    run.set_defaults(command=_run)

    fetch = commands.add_parser("fetch", help="download a public corpus, or write the tutorial's example")
    fetch.add_argument("corpus", choices=["svd", "voiced", "example"])
    fetch.add_argument("--output", type=Path, help="the folder (default: data/CORPUS)")
    part = fetch.add_mutually_exclusive_group()
    part.add_argument("--study", help="of SVD, only the archives that this study needs")
    part.add_argument("--diagnosis", action="append", help="of SVD, only this archive: healthy or a German name")
    fetch.add_argument("--configfile", type=Path, help="the config that defines --study")
    fetch.set_defaults(command=_fetch)

    predict = commands.add_parser("predict", help="apply a trained model to recordings")
    predict.add_argument("model", metavar="MODEL", type=Path, help="a folder under results/<study>/models")
    predict.add_argument("--output", required=True, metavar="FILE.csv", type=Path)
    predict.set_defaults(command=_predict)

    measure = commands.add_parser("measure", help="measure voices, and write a page for each speaker")
    measure.add_argument("--output", required=True, metavar="FOLDER", type=Path)
    measure.add_argument("--model", type=Path, help="a trained model, for its answer and its healthy speakers")
    measure.add_argument("--audio", dest="with_audio", action="store_true", help="put the sound into the pages")
    measure.add_argument("--no-pages", action="store_true", help="write measures.csv only")
    measure.set_defaults(command=_measure)

    for command in (predict, measure):
        command.add_argument(
            "audio", metavar="AUDIO", nargs="+", type=Path, help="files, folders, or sheets with paths"
        )
        command.add_argument(
            "--controls", type=Path, metavar="FOLDER_OR_SHEET", help="your clinic's healthy recordings, to compare with"
        )
        command.add_argument("--plugin", action="append", default=[], help="a Python file that the model needs")
        add_reading_flags(command)
    return parser


def _run(arguments: argparse.Namespace) -> int:
    from phonascope.cli.default_study import FOLDS
    from phonascope.cli.launch import launch

    given = {name: value for name, value in vars(arguments).items() if value is not None and value is not False}
    study: dict[str, Any] = {name: given[name] for name in ("control", "no_control", "target", "unit") if name in given}
    if tasks := arguments.task:
        study["task"] = tasks if len(tasks) > 1 else tasks[0]
    if cohort := {name: given[name] for name in ("exclude", "max_loss", "min_duration") if name in given}:
        study["cohort"] = cohort
    if "folds" in given:
        study["folds"] = FOLDS | {"count": arguments.folds}
    corpus = reading_settings(arguments)
    return launch(
        arguments.others, directory=arguments.directory, configs=arguments.configfile, corpus=corpus, study=study
    )


def _fetch(arguments: argparse.Namespace) -> int:
    from phonascope.config.load import Config, read_yaml
    from phonascope.fetch.example import write_example
    from phonascope.fetch.svd import fetch_svd
    from phonascope.fetch.voiced import fetch_voiced

    folder = arguments.output or Path("data", arguments.corpus)
    if arguments.corpus != "svd":
        if arguments.study or arguments.diagnosis or arguments.configfile:
            raise PhonascopeError("--study, --diagnosis and --configfile choose parts of svd; leave them out here")
        (fetch_voiced if arguments.corpus == "voiced" else write_example)(folder)
        return 0
    diagnoses = arguments.diagnosis
    if arguments.study:
        config = Config(read_yaml(arguments.configfile) if arguments.configfile else {})
        classes = config.study(arguments.study, "--study").classes or {"every": ["*"]}
        named = [diagnosis for name, members in classes.items() for diagnosis in members or [name]]
        diagnoses = None if "*" in named else named
    fetch_svd(folder, diagnoses=diagnoses)
    return 0


def _predict(arguments: argparse.Namespace) -> int:
    share_the_cores()
    from phonascope.cli.answers import write_answers

    return write_answers(arguments)


def _measure(arguments: argparse.Namespace) -> int:
    share_the_cores()
    from phonascope.cli.answers import write_measures

    return write_measures(arguments)
