"""Train the reader's encoder, and write tinytalk/language/learned/reader.onnx. It needs torch and onnx."""

import argparse
from pathlib import Path
from random import Random

import torch
from reader_training import composing, graph, network, targets, text

from tinytalk.language.learned.encoder import WEIGHTS
from tinytalk.language.learned.tokens import Vocabulary
from tinytalk.progress import ignore


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=float, default=3)
    parser.add_argument("--rate", type=float, default=1.6e-4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--after", type=Path, help="go on from this reader, instead of from the hub's encoder")
    parser.add_argument("--text", type=Path, default=text.FOLDER)
    parser.add_argument("--to", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)
    chance, vocabulary = Random(options.seed), Vocabulary(ignore)
    messages = [each for each in text.messages(options.text) if not each.held_out]
    pairs = [each for each in text.pairs(options.text) if not each.held_out]
    circumstances = [each for each in text.circumstances() if not each.held_out]

    steps: list[list[targets.Target]] = []
    for done in range(int(-(-options.passes // 1))):
        drawn = [*composing.one_pass(messages, chance), *composing.pairs_of_one_pass(pairs, chance)]
        drawn += composing.tastes_amid_talk(messages, chance, len(pairs) // 20)
        drawn += composing.pairs_of_memories(messages, pairs, chance, len(messages) // 4)
        examples = [(targets.of_pair if isinstance(e, text.Pair) else targets.of_message)(e, vocabulary) for e in drawn]
        limits = composing.circumstances_of_one_pass(circumstances, messages, chance)
        examples += [targets.of_circumstance(each, vocabulary) for each in limits]
        batches = network.batches(examples, chance)
        steps += batches[: round(len(batches) * min(options.passes - done, 1))]
    print(f"{len(messages)} messages and {len(pairs)} pairs, in {len(steps)} steps", flush=True)

    reader = network.Network(vocabulary.checkpoint)
    if options.after:
        graph.read(reader, options.after)
        reader.freeze_the_lowest()
    network.fit(reader, steps, options.rate)
    graph.write(reader, options.to)


if __name__ == "__main__":
    main()
