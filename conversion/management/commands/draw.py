from argparse import ArgumentParser
from typing import Any

from conversion.converter import Conversion
from conversion.drawing import LAPTOP_CANVAS, USUAL_LAYERS, Focus, Layer, draw_sentence
from conversion.drawing.files import standalone_svg, tikz_dependency
from conversion.drawing.ud import drawn_conversion
from conversion.errors import InputError
from conversion.files.output import atomic_output
from conversion.formats.reading import all_records, read_record, sentence_id, tree_files_at
from conversion.management import options as shared
from conversion.management.base import SOME_FAIL, BaseTreebrowserCommand
from conversion.trees.sentence import Sentence

_FURTHER_LAYERS: dict[Layer, str] = {
    "fields": "topological fields",
    "lemmas": "lemmas",
    "morphology": "morphology",
}


class Command(BaseTreebrowserCommand):
    help = "Draw one sentence's phrases and dependencies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        shared.add_input(parser)
        parser.add_argument("--sentence", metavar="ID", required=True)
        parser.add_argument("--to", choices=["svg", "latex"], default="svg")
        for layer, what in _FURTHER_LAYERS.items():
            parser.add_argument(f"--{layer}", action="store_true", help=f"with the {what}")
        parser.add_argument("--focus", metavar="NODE", help="fold the picture around this node")
        for side, pixels in LAPTOP_CANVAS.items():
            parser.add_argument(
                f"--{side}",
                metavar="PX",
                type=int,
                help=f"fold the picture to this {side} (with a focus: {pixels})",
            )
        shared.add_output(parser)
        shared.add_rules(parser)
        shared.add_target(parser, "whose arcs to draw; default: that of the rules")

    def run(self, **options: Any) -> int:
        rules, wanted = shared.chosen_rules(options), options["sentence"]
        files = tree_files_at(options["paths"], options["encoding"], self.progress)
        records = all_records(files, self.progress, "Looking for the sentence")
        found = [record for record in records if sentence_id(record) == wanted]
        if not found:
            raise InputError(
                f"there is no sentence with the id {wanted!r}", str(options["paths"][0])
            )
        if len(found) > 1:
            first = f"{found[0].file}, line {found[0].line}"
            self.progress.note(f"{len(found)} sentences have this id; drawing the one in {first}.")
        sentence = read_record(found[0])
        conversion = drawn_conversion(sentence, rules, in_ud=rules.target == "ud")
        if options["to"] == "svg":
            layers = USUAL_LAYERS | {layer for layer in _FURTHER_LAYERS if options[layer]}
            focus = _focus(sentence, conversion, options)
            text = standalone_svg(draw_sentence(sentence, conversion, layers=layers, focus=focus))
        else:
            text = tikz_dependency(sentence, conversion.dependencies)
        with atomic_output(options["output"]) as out:
            out.write(text.encode())
        for failure in conversion.failures:
            self.progress.note(f"{wanted}: {failure.code}: {failure.message}")
        return SOME_FAIL if conversion.failures else 0


def _focus(sentence: Sentence, conversion: Conversion, options: dict[str, Any]) -> Focus | None:
    """A size alone folds around the first failure, as the editor does."""
    node, given = options["focus"], {s: options[s] for s in LAPTOP_CANVAS if options[s] is not None}
    if node is None and not given:
        return None
    if min(given.values(), default=1) < 1:
        raise InputError("--width and --height must be at least 1")
    if node is not None and sentence.find(node) is None:
        raise InputError(f"sentence {sentence.id} has no node with the id {node!r}")
    failing = [failure.node for failure in conversion.failures if failure.node]
    size = LAPTOP_CANVAS | given
    return Focus([node] if node else failing[:1], size["width"], size["height"])
