import os
import threading
import time

import pytest

import flekta
from flekta.runtime import locks
from flekta.runtime.locks import fork_safe_lock

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def succeeds_in_a_fork(check):
    pid = os.fork()
    if pid == 0:
        threading.Timer(30, os._exit, [2]).start()
        try:
            os._exit(0 if check() else 1)
        finally:
            os._exit(3)
    return os.waitpid(pid, 0)[1] == 0


def while_repeating(works, check, forks):
    done = threading.Event()

    def repeat(work):
        while not done.is_set():
            work()
            time.sleep(0.001)

    threads = [threading.Thread(target=repeat, args=[work]) for work in works]
    for thread in threads:
        thread.start()
    try:
        return all(succeeds_in_a_fork(check) for _ in range(forks))
    finally:
        done.set()
        for thread in threads:
            thread.join()


def test_a_child_never_sees_a_half_made_change_whatever_the_order_of_locks():
    inner, outer, last = fork_safe_lock(), fork_safe_lock(), fork_safe_lock()
    unfinished = []

    def change():
        with outer:
            unfinished.append(1)
            time.sleep(0.002)
            with inner, last:
                unfinished.clear()

    def check():
        with outer, inner, last:
            return not unfinished

    assert while_repeating([change], check, forks=5)


def test_a_lock_that_stays_busy_is_free_in_the_child(monkeypatch):
    monkeypatch.setattr(locks, "_LONGEST_WAIT_SECONDS", 0.05)
    lock, held, done = fork_safe_lock(), threading.Event(), threading.Event()

    def hold():
        with lock:
            held.set()
            done.wait()

    threading.Thread(target=hold).start()
    held.wait()
    try:
        assert succeeds_in_a_fork(lambda: lock.acquire(timeout=5))
    finally:
        done.set()


def test_a_fork_while_another_thread_predicts(samples):
    (batch,) = flekta.read(samples / "cs-sample.train.csv", "cs", labelled=True)
    labels = [label for (label,) in batch.metadata.labels]
    model = flekta.Categoriser(lang="cs", features="lemma").fit(batch.texts, labels)
    numbers = iter(range(10**9))

    def predict_new_words():
        model.predict([f"Kočka{next(numbers)} spala."])

    def check():
        return model.predict([batch.texts[0] + " Novotvarem."])[0] == labels[0]

    assert while_repeating([predict_new_words], check, forks=4)
