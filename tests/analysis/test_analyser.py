import logging
import os
import pickle
import signal
import threading
import time
from dataclasses import replace
from importlib.metadata import EntryPoint

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import flekta
from flekta import Depth, FlektaError
from flekta.analysis.analyser import Analyser
from flekta.analysis.discovery import Registry, registry
from flekta.analysis.recipe import recipe_of, restore
from flekta.plugin import (
    Analyses,
    Analysis,
    Backend,
    Candidates,
    Readings,
    Steps,
    Tag,
    code_points,
    hookimpl,
    lengths,
    offsets_of,
)
from flekta.text.batch import Batch


class Lexicon:
    def __init__(self, **readings):
        self.readings, self.asked = readings, []

    @hookimpl
    def morph_analyse(self, forms):
        self.asked += forms
        return [[Analysis(*r.split()) for r in self.readings.get(form, ())] for form in forms]


class LastReadingAtTheEnd:
    @hookimpl
    def disambiguate(self, tokens, candidates):
        rows = np.full(len(tokens.forms), -1, np.int32)
        rows[-1] = candidates.offsets[tokens.forms.ids[-1] + 1] - 1
        return rows


class Shouting:
    @hookimpl
    def lemmatise(self, tokens):
        return tokens.per_form(lambda form: form.upper() if form.startswith("k") else None)


def analyser(*plugins):
    return Analyser(registry().language("cs"), Backend.of("test", *plugins), Steps(plugins))


def lemmas(analyser, text):
    return [token.lemma for token in analyser.analyze([text])[0]]


def test_each_plugin_is_asked_once_for_what_is_still_open():
    first, second = Lexicon(psi=["pes"]), Lexicon(psi=["never"], spí=["spát"])
    chain = analyser(first, second)
    assert lemmas(chain, "psi spí Nepřetržitě psi") == ["pes", "spát", "nepře", "pes"]
    assert lemmas(chain, "spí psi") == ["spát", "pes"]
    assert (first.asked, second.asked) == (["psi", "spí", "Nepřetržitě"], ["spí", "Nepřetržitě"])


def test_the_first_candidate_wins_where_nobody_chooses():
    chain = analyser(Lexicon(ženu=["žena NOUN", "hnát VERB"]), LastReadingAtTheEnd())
    assert lemmas(chain, "ženu ženu") == ["žena", "hnát"]


def test_a_tagger_may_ignore_the_candidates_and_leave_the_lemma_open():
    class Tagger:
        @hookimpl
        def disambiguate(self, tokens):
            return tokens.per_sentence(
                lambda forms: [Analysis(upos="X"), *[None] * (len(forms) - 1)]
            )

    tokens = analyser(Lexicon(psi=["pes NOUN"]), Tagger()).analyze(["psi psi"])[0]
    assert [(t.lemma, t.upos) for t in tokens] == [("psi", "X"), ("pes", "NOUN")]


def test_a_lemmatiser_replaces_the_lemma_and_keeps_the_tags():
    tokens = analyser(Shouting(), Lexicon(kůň=["kůň NOUN"])).analyze(["kůň odcválal"])[0]
    assert [(t.lemma, t.stem, t.upos, t.source) for t in tokens] == [
        ("KŮŇ", "KŮŇ", "NOUN", "adapter"),
        ("odcvá", "odcvá", "", "fallback"),
    ]


def test_a_layer_is_computed_only_when_asked_for():
    lexicon = Lexicon()
    assert analyser(lexicon).analyze(["psi"], Depth.TOKENS).depth is Depth.TOKENS
    assert lexicon.asked == []


def test_stored_analyses_are_used_only_by_their_own_analyser():
    stored = analyser(Lexicon(psi=["stored"])).analyze(["psi"])
    fresh = analyser(Lexicon(psi=["fresh"]))
    for identity, lemma in [
        (stored.identity, "stored"),
        (None, "fresh"),
        (replace(stored.identity, version="0"), "fresh"),
    ]:
        batch = Batch(["psi"], stored=replace(stored, identity=identity))
        assert fresh.analyze(batch)[0][0].lemma == lemma


def test_the_prefix_of_a_turkish_word_is_folded_and_stops_at_the_apostrophe():
    text = "IŞIKLAR İZMİR’de Ali'nin 1990'larda"
    assert lemmas(flekta.load("tr", "prefix"), text) == ["ışıkl", "izmir", "ali", "1990"]


@pytest.mark.parametrize("column", [list, np.array, pd.Series, pl.Series])
def test_texts_come_in_any_column_and_an_empty_one_keeps_its_place(column):
    documents = flekta.load("cs", "prefix").analyze(column(["Prší", None, "", "Dnes sněží"]))
    assert list(map(len, documents)) == [1, 0, 0, 2]


@pytest.mark.parametrize("texts", ["one text", [1], pd.DataFrame({"text": ["a"]})])
def test_what_is_not_a_column_of_texts_is_refused(texts):
    with pytest.raises(FlektaError, match="Expected"):
        flekta.load("cs", "prefix").analyze(texts)


def test_a_misspelt_hook_is_an_error():
    class American:
        @hookimpl
        def lemmatize(self, tokens): ...

    with pytest.raises(FlektaError, match="Did you mean 'lemmatise'"):
        analyser(American())


def test_a_wrong_number_of_results_is_an_error():
    class Short:
        @hookimpl
        def morph_analyse(self, forms):
            return [None]

    with pytest.raises(FlektaError, match="1 results for 2"):
        lemmas(analyser(Short()), "dvě slova")


@pytest.mark.parametrize(
    ("lang", "backend", "message"),
    [
        ("mt", None, "Installed: cs, .*flekta language new mt"),
        ("cz", "prefix", "Did you mean 'cs'"),
        ("cs", "nothing", "Offered: .*prefix"),
        ("cs", "prefix:7", "takes no model"),
    ],
)
def test_what_cannot_be_loaded_is_explained(lang, backend, message):
    with pytest.raises(FlektaError, match=message):
        flekta.load(lang, backend)


@pytest.fixture
def with_plugin(tmp_path, monkeypatch):
    def build(source):
        name = f"plugin_{abs(hash(source))}"
        (tmp_path / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        modules = {"czech": "flekta_czech", "another": name}
        return Registry(EntryPoint(*pair, "flekta") for pair in modules.items())

    return build


HOOK = "from flekta.plugin import *\n@hookimpl\ndef "


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import absent_library", "absent_library"),
        ("FLEKTA_API = 99", "version 99 of the plugin API"),
        (HOOK + "language(): ...", "Did you mean 'languages'"),
        (HOOK + "languages(): return 1 / 0", "ZeroDivisionError"),
        (HOOK + "languages(): return ['hu']", "list of Language"),
    ],
)
def test_a_broken_plugin_is_reported_and_stops_no_other(with_plugin, caplog, source, reason):
    with caplog.at_level(logging.WARNING):
        plugins = with_plugin(source)
    assert plugins.language("cs").name == "Czech"
    assert reason in plugins.broken["another"]
    assert reason in caplog.text


def test_two_plugins_with_one_code_are_named(with_plugin):
    plugins = with_plugin(HOOK + "languages(): return [Language('cs', 'Czech', 'prefix')]")
    with pytest.raises(FlektaError, match="another and czech each declare the language 'cs'"):
        plugins.language("cs")


def test_a_recipe_of_an_older_version_is_restored_with_one_line(caplog):
    recipe = recipe_of(flekta.load("cs", "prefix"))
    recipe["identity"]["version"] = "0"
    assert restore(recipe).backend.name == "prefix"
    assert len(caplog.records) == 1


def test_a_recipe_refuses_another_back_end_and_names_a_missing_plugin():
    recipe = recipe_of(flekta.load("cs", "prefix"))
    with pytest.raises(FlektaError, match="is another one"):
        restore(recipe, "simplemma")
    with pytest.raises(FlektaError, match=r"install the package '?flekta-hungarian"):
        restore({**recipe, "distributions": ["flekta-hungarian"]})


def test_lemmatise_takes_one_text_or_many_and_leaves_out_punctuation():
    chain = analyser(Lexicon(psi=["pes"], spí=["spát"]))
    assert chain.lemmatise("„psi spí!“") == ["pes", "spát"]
    texts = pd.Series(["psi,", None, "?", "spí 2 %"])
    assert chain.lemmatise(texts) == [["pes"], [], [], ["spát", "2", "%"]]
    assert texts.apply(chain.lemmatise).tolist() == chain.lemmatise(texts)


def test_lemmas_alone_show_no_tags_and_are_analysed_again_for_them():
    chain = analyser(Lexicon(psi=["pes NOUN"]))
    documents = chain.analyze(["psi"], Depth.LEMMAS)
    assert (documents.depth, documents[0][0].analysis) == (Depth.LEMMAS, Analysis("pes"))
    assert chain.analyze(Batch(["psi"], stored=documents))[0][0].upos == "NOUN"


def test_a_lemmatiser_may_give_a_list():
    class Numbering:
        @hookimpl
        def lemmatise(self, tokens):
            return [None if n == 1 else f"no{n}" for n in range(len(tokens.forms))]

    assert lemmas(analyser(Numbering()), "raz dva tři") == ["no0", "dva", "no2"]


def test_a_hook_sees_only_its_own_batch():
    seen = []

    class Watcher:
        @hookimpl
        def disambiguate(self, tokens, candidates):
            seen.append((list(tokens.spellings), candidates.analyses["lemma"].tolist()))

    chain = analyser(Lexicon(psi=["pes"], spí=["spát"]), Watcher())
    lemmas(chain, "psi"), lemmas(chain, "spí spí")
    assert seen == [(["psi"], ["pes"]), (["spí"], ["spát"])]


def test_private_columns_reach_their_tagger():
    class Longest:
        @hookimpl
        def morph_analyse(self, forms):
            found = Candidates.of([[Analysis(form[:1]), Analysis(form)] for form in forms])
            sizes = lengths(found.analyses["lemma"])
            return Candidates(found.offsets, Analyses({**found.analyses.columns, "_size": sizes}))

        @hookimpl
        def disambiguate(self, tokens, candidates):
            lasts = candidates.offsets[tokens.forms.ids + 1] - 1
            return np.where(candidates.analyses["_size"][lasts] > 3, lasts, -1)

    chain = analyser(Lexicon(psi=["pes"]), Longest())
    assert lemmas(chain, "psi oni") + lemmas(chain, "štěkali psi") == ["pes", "o", "štěkali", "pes"]


class TwoSpellings:
    """Reads a form that starts with its letter as typed, and then in capitals, which it prefers."""

    def __init__(self, letter):
        self.letter = letter
        self.tagset = [Tag("X", after_stem=(("Parse", "+X"),))]

    @hookimpl
    def morph_analyse(self, forms):
        own = [[form, form.upper()] if form[0] == self.letter else [""] for form in forms]
        entries = [spelling for spellings in own for spelling in spellings]
        bounds = offsets_of(lengths([entry for entry in entries if entry]))
        zeros = np.zeros(len(bounds) - 1, np.int32)
        return Readings(
            offsets=offsets_of(lengths(entries) > 0),
            codes=code_points("".join(entries)),
            spans=np.stack([bounds[:-1], bounds[1:], zeros, zeros], axis=1),
            tags=zeros,
            tagset=self.tagset,
            form_numbers=lengths(entries)[:, None],
            numbers=zeros[:, None],
            priors=zeros,
            variants=offsets_of(lengths(own)),
        )

    @hookimpl
    def disambiguate(self, choices):
        lattice = choices.lattice
        is_own = lattice.forms[lattice.form_ids, 0] > 0
        return np.where(is_own, lattice.offsets[lattice.form_ids + 1], -1)


@given(st.lists(st.lists(st.sampled_from(["a", "ab", "b", "bc", "c", "psi"]), max_size=4)))
def test_each_plugin_gets_its_own_readings_back_in_any_batch(messages):
    chain = analyser(TwoSpellings("a"), Lexicon(psi=["pes"]), TwoSpellings("b"))
    for words in messages:
        wanted = [{"psi": "pes", "c": "c"}.get(word, word.upper()) for word in words]
        documents = chain.analyze([" ".join(words)])
        assert list(documents.layer("lemma")) == wanted
        assert list(documents.layer("Parse")) == [f"{w}+X" if w.isupper() else "" for w in wanted]


def test_a_form_that_broke_a_plugin_does_not_break_the_next_text():
    class Fragile:
        @hookimpl
        def morph_analyse(self, forms):
            return [[Analysis(str(1 / len(form.strip("x"))))] for form in forms]

    chain = analyser(Fragile())
    with pytest.raises(ZeroDivisionError):
        lemmas(chain, "xxx")
    assert lemmas(chain, "ab") == ["0.5"]


def test_batches_outlive_full_tables(monkeypatch):
    monkeypatch.setattr("flekta.arrays.cache.CAPACITY_BYTES", 0)
    monkeypatch.setattr("flekta.arrays.cache._CHARACTERS_BETWEEN_CHECKS", 0)
    lexicon = Lexicon(psi=["pes"], spí=["spát"])
    chain = analyser(lexicon)
    first, second = chain.analyze(["psi spí"]), chain.analyze(["spí"])
    assert (list(first.layer("lemma")), list(second.layer("lemma"))) == (["pes", "spát"], ["spát"])
    assert lexicon.asked == ["psi", "spí", "spí"]


def test_layers_give_forms_and_refuse_unknown_names():
    documents = analyser().analyze(["Ko\u00adčky spí"])
    assert list(documents.layer("form")) == ["Ko\u00adčky", "spí"]
    assert list(documents.layer("spelling")) == ["Kočky", "spí"]
    for name in ("lema", "Lemma", "", "_prior"):
        with pytest.raises(FlektaError, match=r"no layer .* lemma, upos"):
            documents.layer(name)


def test_ready_made_tokens_are_kept():
    documents = analyser().analyze([["New York", "."], [["a"], [], ["b.c"]], []])
    sentences = [[[t.form for t in s] for s in document.sentences] for document in documents]
    assert sentences == [[["New York", "."]], [["a"], ["b.c"]], []]
    for wrong in ([["a"], "b"], [["a", ""]], [[["a"], "b"]]):
        with pytest.raises(FlektaError, match="list of tokens"):
            analyser().analyze(wrong)


def test_a_pickled_batch_holds_nothing_of_other_batches():
    chain = flekta.load("cs", "prefix", {"psi": "pes"})
    chain.analyze(["tajemství"])
    content = pickle.dumps(chain.analyze(["psi"]))
    assert b"tajem" not in content
    assert pickle.loads(content)[0][0].lemma == "pes"
    assert pickle.loads(pickle.dumps(chain)).lemmatise("psi") == ["pes"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_works_that_was_forked_while_another_thread_analysed():
    inside = threading.Event()

    class Slow(Lexicon):
        @hookimpl
        def morph_analyse(self, forms):
            inside.set()
            time.sleep(0.1)
            return super().morph_analyse(forms)

    chain = analyser(Slow(psi=["pes"], spí=["spát"]))
    thread = threading.Thread(target=chain.lemmatise, args=["psi"])
    thread.start()
    inside.wait()
    if (child := os.fork()) == 0:
        signal.alarm(20)
        os._exit(0 if chain.lemmatise("psi spí") == ["pes", "spát"] else 1)
    thread.join()
    assert os.waitpid(child, 0)[1] == 0
