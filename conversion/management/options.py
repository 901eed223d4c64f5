"""Options that several commands take."""

import codecs
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any, get_args

from msgspec.structs import replace

from conversion.errors import InputError
from conversion.files.sources import find_sources
from conversion.formats import TREE_WRITERS
from conversion.schemes.rulefiles import BUILT_IN, load_rules
from conversion.schemes.rules import RuleSet, Style, Target
from conversion.ud.target import with_target


def add_input(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a file or a folder")
    add_encoding(parser)


def add_encoding(parser: ArgumentParser) -> None:
    help_text = "of text formats that are not UTF-8, UTF-16 or Latin-1"
    parser.add_argument("--encoding", type=_encoding, help=help_text)


def add_output(parser: ArgumentParser) -> None:
    help_text = "default: standard output"
    parser.add_argument("-o", "--output", metavar="FILE", type=_output_path, help=help_text)


def add_format(parser: ArgumentParser, names: list[str], default: str = "conll09") -> None:
    help_text = "ud is Universal Dependencies; conllu has TIGER's arcs, and is not UD"
    parser.add_argument("--to", choices=names, default=default, help=help_text)


def add_per_file(parser: ArgumentParser) -> None:
    help_text = "write a zip archive with one file of a tree format for each file that was read"
    parser.add_argument("--per-file", action="store_true", help=help_text)


def check_per_file(options: dict[str, Any]) -> None:
    if options["per_file"] and options["to"] not in TREE_WRITERS:
        raise InputError(f"--per-file needs a tree format: {', '.join(TREE_WRITERS)}")


def claim_output(path: Path | None, taken: set[Path], inputs: set[Path]) -> None:
    """Adds an output to the files that are `taken`, unless it is one of those or of the inputs."""
    if path and not path.is_char_device():
        if path.resolve() in taken | inputs:
            raise InputError("this would overwrite another file of this command", str(path))
        taken.add(path.resolve())


def spare_inputs(options: dict[str, Any], *names: str, output: str = "output") -> None:
    """Refuses an output that would replace a file which the options of these names stand for."""
    given = (
        options[name] if isinstance(options[name], list) else [options[name]] for name in names
    )
    paths = [path for some in given for path in some if path]
    if (target := options[output]) and target.exists():
        claim_output(target, set(), {source.path.resolve() for source in find_sources(paths)})


def add_force(parser: ArgumentParser) -> None:
    help_text = "apply corrections even if they seem to belong to another corpus"
    parser.add_argument("--force", action="store_true", help=help_text)


def add_rules(parser: ArgumentParser) -> None:
    names = ", ".join(BUILT_IN)
    parser.add_argument("--rules", default="tiger", help=f"{names} or a rule file; default: tiger")
    style = parser.add_argument_group("style (the first of each is the default)")
    style.add_argument("--coordination", choices=["chain", "bush"])
    style.add_argument("--ellipsis", choices=["resolve", "keep"])
    style.add_argument("--punctuation", choices=["phrase", "previous"])
    style.add_argument(
        "--several-roots", action="store_true", default=None, help="allow them in every sentence"
    )


def add_target(parser: ArgumentParser, help_text: str) -> None:
    parser.add_argument("--target", choices=get_args(Target), help=help_text)


def chosen_rules(options: dict[str, Any]) -> RuleSet:
    rules = load_rules(options["rules"])
    chosen = {name: options[name] for name in Style.__struct_fields__ if options[name] is not None}
    styled = replace(rules, style=replace(rules.style, **chosen))
    return with_target(styled, options.get("target") or rules.target)


def _encoding(name: str) -> str:
    try:
        "".encode(name)  # refuses codecs that are not for text, too
    except (LookupError, UnicodeError):
        raise ArgumentTypeError(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


def _output_path(text: str) -> Path | None:
    return None if text == "-" else Path(text)
