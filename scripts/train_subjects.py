"""Rebuild the weights in tinytalk/language/subjects from the text beside them and the reader's examples."""

from tinytalk.language.subjects.classifier import WEIGHTS_FILE
from tinytalk.language.subjects.training import train
from tinytalk.models import embedders

if __name__ == "__main__":
    WEIGHTS_FILE.write_bytes(train(embedders.load_encoder()).to_bytes())
    print(f"Wrote {WEIGHTS_FILE}.")
