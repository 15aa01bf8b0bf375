"""flekta's own server, with a peer's pipeline in the place of the model.

python -m benchmarks.peers.service PIPELINE MODEL --port N
"""

import pickle
import sys
from pathlib import Path

from flekta.cli.app import main
from flekta.server import answers

if __name__ == "__main__":
    pipeline = pickle.loads(Path(sys.argv[1]).read_bytes())

    def classify(_served: object, texts: list[str], _options: object) -> bytes:
        return answers.as_json({"results": [{"label": own} for own in pipeline.predict(texts)]})

    answers.classify = classify
    sys.argv[1] = "serve"
    main()
