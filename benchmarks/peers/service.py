"""flekta's own server, with a peer's pipeline in the place of the model.

python -m benchmarks.peers.service PIPELINE MODEL --port N
"""

import pickle
import sys
from pathlib import Path

from flekta.cli.app import main
from flekta.server import answers
from flekta.text.batch import Batch

if __name__ == "__main__":
    pipeline = pickle.loads(Path(sys.argv[1]).read_bytes())

    def classify(_served: object, batch: Batch, _options: object) -> list[bytes]:
        return [answers.as_json({"label": label}) for label in pipeline.predict(batch.texts)]

    answers.classify = classify
    sys.argv[1] = "serve"
    main()
