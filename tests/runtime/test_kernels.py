import os
import subprocess
import sys

SCRIPT = """
import sys
import flekta, flekta.runtime.kernels
flekta.runtime.kernels._STEPS_WORTH_COMPILING = float(sys.argv[1])
flekta.runtime.kernels._ALWAYS_WAIT = True
for lang in ("cs", "tr"):
    batches = flekta.read(f"{sys.argv[2]}/{lang}-sample.test.csv", lang=lang)
    for documents in flekta.load(lang).stream(batches):
        print(documents.sentence_offsets.tolist(), documents.chunks.ids.tolist())
        print([token.analysis for document in documents for token in document])
print("numba" in sys.modules)
"""


def test_compiled_and_uncompiled_analysis_agree(samples):
    def analysed(threshold):
        command = [sys.executable, "-c", SCRIPT, threshold, samples]
        return subprocess.check_output(command, env=os.environ | {"PYTHONUTF8": "1"}).splitlines()

    *compiled, used_numba = analysed("0")
    assert used_numba == b"True"
    assert analysed("inf") == [*compiled, b"False"]
