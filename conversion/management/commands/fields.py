"""The parser is imported only where it is used, so that `derive` and `score` load no NumPy."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from conversion.errors import InputError
from conversion.fields import files, scoring
from conversion.fields.parsers.settings import BEST, MAX_ROUNDS, MAX_SEED, Settings
from conversion.fields.summary import summary
from conversion.files.output import atomic_output
from conversion.files.sources import find_sources
from conversion.formats.reading import tree_files_at
from conversion.management import options as shared
from conversion.management.base import BaseTreebrowserCommand, print_json_lines
from conversion.plurals import counted
from conversion.schemes.rulefiles import load_rules

if TYPE_CHECKING:
    from conversion.fields.parsers.parser import Parser

_OWN_TAGS = "ignore the tags in XPOS; tokens that have none are always tagged by the model"


class Command(BaseTreebrowserCommand):
    help = "Derive topological fields from trees, train a parser for them, parse, and score."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        derive = actions.add_parser("derive", help="fields from trees, as CoNLL-U Plus")
        shared.add_input(derive)
        shared.add_output(derive)
        derive.add_argument("--rules", default="tiger", help="their scheme tells punctuation")

        train = actions.add_parser("train", help="a model from TopF files or trees")
        shared.add_input(train)
        train.add_argument("-o", "--output", metavar="MODEL", type=Path, required=True)
        train.add_argument("--method", choices=["crf", "pcfg"], help="default: crf")
        train.add_argument("--seed", type=int, help="default: 1")
        train.add_argument(
            "--encoder",
            action="store_true",
            default=None,
            help="also train a tagger over the pretrained encoder, which is downloaded once",
        )
        pcfg = train.add_argument_group("with --method pcfg")
        rounds = range(MAX_ROUNDS + 1)
        pcfg.add_argument("--rounds", type=int, choices=rounds, help="of splitting; default: 4")
        pcfg.add_argument("--preterminals", choices=["fields", "tags"], help="default: fields")
        pcfg.add_argument("--edge-labels", action="store_true", default=None)

        parse = actions.add_parser("parse", help="the input with TopF filled in")
        shared.add_input(parse)
        shared.add_output(parse)
        parse.add_argument("--model", type=Path, required=True)
        parse.add_argument("--own-tags", action="store_true", help=_OWN_TAGS)
        parse.add_argument("--no-reranking", action="store_true", help="for paired punctuation")
        parse.add_argument("--best", action="store_true", help=f"write the {BEST} best, as JSON")

        score = actions.add_parser("score", help="PARSEVAL, overall and per field")
        score.add_argument("gold", metavar="GOLD", type=Path)
        system = score.add_mutually_exclusive_group(required=True)
        system.add_argument("system", metavar="SYSTEM", type=Path, nargs="?")
        system.add_argument("--model", type=Path, help="parse GOLD; adds oracle and reranking")
        score.add_argument("--own-tags", action="store_true", help=_OWN_TAGS)
        score.add_argument("--worst", action="store_true", help="show the worst sentences too")
        score.add_argument("--json", action="store_true")
        shared.add_encoding(score)

    def run(self, **options: Any) -> None:
        getattr(self, options["action"])(options)

    def derive(self, options: dict[str, Any]) -> None:
        shared.spare_inputs(options, "paths")
        scheme = load_rules(options["rules"]).scheme
        trees = tree_files_at(options["paths"], options["encoding"], self.progress)
        tables = files.derive(trees, self.progress, scheme)
        with atomic_output(options["output"]) as out:
            count = files.write_tables(tables, out)
        self.progress.note(f"Derived the fields of {counted(count, 'sentence')}.")

    def train(self, options: dict[str, Any]) -> None:
        from conversion.fields.parsers import modelfile, parser

        settings = _settings(options)
        shared.spare_inputs(options, "paths")
        sources = find_sources(options["paths"])
        sentences = files.read_fields(sources, options["encoding"], self.progress)
        with atomic_output(options["output"]) as out:
            out.write(modelfile.dump(parser.train(sentences, settings, self.progress)))
        self.progress.note(f"Trained on {counted(len(sentences), 'sentence')}: {settings}.")

    def parse(self, options: dict[str, Any]) -> None:
        shared.spare_inputs(options, "model", *["paths"] * options["best"])
        parser, own_tags, progress = _load(options["model"]), options["own_tags"], self.progress
        sources = find_sources(options["paths"])
        tables = files.read_tables(sources, options["encoding"], progress, "Parsing")
        with atomic_output(options["output"]) as out:
            if options["best"]:
                best = parser.best(map(files.parser_input, tables), progress, own_tags=own_tags)
                count = files.write_analyses(best, out)
            else:
                reranking = not options["no_reranking"]
                parsed = parser.fill_in(tables, progress, own_tags=own_tags, reranking=reranking)
                count = files.write_tables(parsed, out)
        progress.note(f"Parsed {counted(count, 'sentence')}.")

    def score(self, options: dict[str, Any]) -> None:
        encoding = options["encoding"]
        if options["own_tags"] and not options["model"]:
            raise InputError("--own-tags needs --model")
        gold = files.read_fields(find_sources([options["gold"]]), encoding, self.progress)
        if options["model"]:
            parser = _load(options["model"])
            report = parser.score(gold, self.progress, own_tags=options["own_tags"])
        else:
            system = files.read_fields(find_sources([options["system"]]), encoding)
            report = scoring.score(gold, files.predictions(gold, system))
        if options["json"]:
            print_json_lines([report])
        else:
            with atomic_output(None) as out:
                out.writelines(f"{line}\n".encode() for line in summary(report, options["worst"]))


def _settings(options: dict[str, Any]) -> Settings:
    chosen = {key: options[key] for key in Settings.__struct_fields__ if options[key] is not None}
    if chosen.get("method") != "pcfg" and chosen.keys() - {"method", "seed", "encoder"}:
        raise InputError("--rounds, --preterminals and --edge-labels need --method pcfg")
    if not 0 <= chosen.get("seed", 0) <= MAX_SEED:
        raise InputError(f"--seed must be from 0 to {MAX_SEED}")
    return Settings(**chosen)


def _load(path: Path) -> "Parser":
    from conversion.fields.parsers import modelfile

    return modelfile.load(path.read_bytes(), str(path))
