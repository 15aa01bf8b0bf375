"""Every kernel in the project gives the same result plain and compiled, on real arguments.

A new kernel fails here until some job below calls it.
"""

import re
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import flekta
from flekta.categorisation.learners.registry import LEARNERS
from flekta.cli.app import app
from flekta.runtime.kernels import Kernel

ROOT = Path(__file__).parents[2]
MARKED = re.compile(r"^@(?:\w+\.)?kernel\ndef (\w+)", re.MULTILINE)
# Once a kernel has been compared on this much, its calls go unchecked, since plain runs are slow.
ENOUGH_STEPS = 150_000
STEPS_PER_CALL = 10_000
MESSY = {
    "cs": "Prilis zlutoucky kun, NEJKRÁSNĚJŠÍMI xyzovánými <b>ko&#269;kami</b> 12. 5. 2024 :-) "
    "Např. dr. Nováková řekla: „Abys nepřišel!“ https://example.org/a?b=1 Go\u0308del",
    "tr": "Ankarada çokkk guzel İSTANBUL'DAKİ evlerimizden gelmiycem, 3.'sü mü? :) "
    "Prof. Dr. Zzyzx'in kitapçıklaştırılamayanlardanmışsınız dedi. @ali #gündem",
}


def run(*arguments):
    app(list(map(str, arguments)), standalone_mode=False)


def run_jobs(samples, folder):
    for lang, messy in MESSY.items():
        (batch,) = flekta.read(samples / f"{lang}-sample.test.csv", lang, labelled=True)
        texts = [messy, *batch.texts]
        analyser = flekta.load(lang)
        analyser.analyze(texts[:2])
        analyser.analyze(texts, candidates=True)
        for form in ("conllu", "parquet", "jsonl"):
            output = folder / f"{lang}.{form}"
            run("analyze", "--lang", lang, "--text", messy, "--text", texts[1], "-o", output)
            if form != "jsonl":
                list(flekta.read(output, lang))
        labels = ["other", *(label for (label,) in batch.metadata.labels)]
        flekta.Categoriser(lang=lang, jobs=1).fit(texts, labels).predict(texts[:2])
    for learner in LEARNERS:
        features = "lemma+bigram+chunk"
        model = flekta.Categoriser(lang=lang, features=features, learner=learner, jobs=1)
        model.fit(texts, labels).predict(texts[:2])
    treebank = folder / "treebank.conllu"
    run("analyze", samples / "cs-sample.train.csv", "--lang", "cs", "-o", treebank)
    sentences = treebank.read_text("utf-8").split("\n\n")
    treebank.write_text("\n\n".join(sentences[:24]) + "\n\n", "utf-8")
    forms = folder / "forms.tsv"
    rows = (f"{a}{b}kami\t{a}{b}ka\tNOUN\t_\t0\n" for a in "bdlmps" for b in "aeiou")
    forms.write_text("".join(rows), "utf-8")
    run("language", "train", treebank, "--forms", forms, "--lang", "xx", "-o", folder / "xx.pack")


def writable_arrays(argument):
    if isinstance(argument, tuple):
        return [array for item in argument for array in writable_arrays(item)]
    return [argument] if isinstance(argument, np.ndarray) and argument.flags.writeable else []


def agrees(kernel, arguments):
    """Runs it both ways from the same state. Gives the result, and whether all came out equal."""
    arrays = writable_arrays(arguments)
    before = [array.copy() for array in arrays]
    plain = kernel.run_plain(*arguments), [array.tobytes() for array in arrays]
    for array, old in zip(arrays, before, strict=True):
        array[...] = old
    result = kernel.run_compiled(*arguments)
    return result, plain == (result, [array.tobytes() for array in arrays])


@pytest.fixture(scope="module")
def outcomes(samples, tmp_path_factory):
    """By file and name of a kernel: whether each compared call agreed."""
    outcomes, compared_steps = {}, Counter()

    def run_both_ways(kernel, steps, /, *arguments):
        if compared_steps[kernel] > ENOUGH_STEPS:
            return kernel.run_compiled(*arguments)
        compared_steps[kernel] += steps + STEPS_PER_CALL
        result, is_equal = agrees(kernel, arguments)
        code = kernel.function.__code__
        outcomes.setdefault((Path(code.co_filename).resolve(), code.co_name), []).append(is_equal)
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "sized", lambda *given: partial(run_both_ways, *given))
        # So that a list of forms is pruned even when it is short.
        patch.setattr("flekta.analysis.trainable.training.lexicon_learning._COMMON_FORMS", 5)
        run_jobs(samples, tmp_path_factory.mktemp("kernels"))
    return outcomes


def declared_kernels():
    for path in sorted([*ROOT.glob("core/**/*.py"), *ROOT.glob("plugins/*/flekta_*/**/*.py")]):
        for name in MARKED.findall(path.read_text("utf-8")):
            yield path.resolve(), name


def test_every_kernel_is_reached_and_agrees(outcomes):
    assert set(declared_kernels()) - set(outcomes) == set(), "Add a job that calls these."
    assert set(outcomes) - set(declared_kernels()) == set(), "Mark these with @kernel."
    assert [kernel for kernel, calls in outcomes.items() if not all(calls)] == []


def test_a_difference_would_be_noticed():
    def overflow(numbers):
        return numbers[0] << 40

    assert not agrees(Kernel(overflow), (np.array([1 << 32]),))[1]
