"""Shows that TinyTalk's ONNX embeddings agree with PyTorch's for the same MiniLM weights.

PyTorch is for this script only, so run it in an environment of its own:

    uv run --isolated --with torch --with transformers scripts/check_onnx.py
"""

import importlib
import sys

import numpy as np
from numpy.typing import NDArray

from tinytalk.models.embedders import load_encoder

REFERENCE = "sentence-transformers/all-MiniLM-L6-v2"
LEAST_COSINE = 0.99999
PAIRS = {
    "Who repairs the heating?": "The boiler is serviced every autumn by a plumber from the next village.",
    "What can't I eat?": "I am allergic to peanuts and to shellfish.",
    "How do I get to the office?": "I commute to work by tram, changing at the cathedral.",
    "Which database does the service use?": "The billing API stores its rows in PostgreSQL 16 via `asyncpg`.",
    "Tell me about my pet": "Our greyhound, Juno, sleeps for eighteen hours a day.",
    "Do I play any music?": "I have taken cello lessons since 2019.",
    "When is the wedding anniversary?": "We got married on 3 June in Malmö, in a café by the water.",
    "What grows outside?": "The garden has plum trees, beans and rhubarb. " * 60,
}
ODD_TEXTS = ["我不吃香菜。", "def f(x):\n\treturn x ** 2", "🙂", "A"]


def with_pytorch(texts: list[str]) -> NDArray[np.float32]:
    """The model card's recipe: the mean over tokens, at unit length."""
    torch, transformers = map(importlib.import_module, ("torch", "transformers"))
    tokens = transformers.AutoTokenizer.from_pretrained(REFERENCE)(
        texts, padding=True, truncation=True, max_length=256, return_tensors="pt"
    )
    with torch.no_grad():
        states = transformers.AutoModel.from_pretrained(REFERENCE).float().eval()(**tokens).last_hidden_state
    return np.asarray(torch.nn.functional.normalize((states * tokens["attention_mask"][..., None]).sum(1)).numpy())


def main() -> None:
    texts, count = [*PAIRS, *PAIRS.values(), *ODD_TEXTS], len(PAIRS)
    onnx, pytorch = load_encoder().embed(texts).astype(float), with_pytorch(texts).astype(float)
    cosine = ((onnx * pytorch).sum(1) / np.linalg.norm(onnx, axis=1) / np.linalg.norm(pytorch, axis=1)).min()
    print(f"lowest cosine over {len(texts)} texts: {cosine:.9f} (target {LEAST_COSINE} or more)")

    def ranking(queries: NDArray[np.float64], documents: NDArray[np.float64]) -> NDArray[np.intp]:
        return np.argsort(-queries[:count] @ documents[count : 2 * count].T)

    agree = True
    for name, crossed in {"ONNX on PyTorch": ranking(onnx, pytorch), "PyTorch on ONNX": ranking(pytorch, onnx)}.items():
        same = int((crossed == ranking(pytorch, pytorch)).all(axis=1).sum())
        first = int((crossed[:, 0] == np.arange(count)).sum())
        print(
            f"queries of {name} documents: {same}/{count} rank as PyTorch alone does, {first}/{count} find theirs first"
        )
        agree &= same == count
    sys.exit(0 if agree and cosine >= LEAST_COSINE else 1)


if __name__ == "__main__":
    main()
