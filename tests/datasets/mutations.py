"""Ways of spoiling a file: by byte, line or word, and inside an archive with a true checksum."""

import json
import re
import zipfile

import numpy as np

from flekta.runtime.archive import Archive, read_archive, write_archive

_WORDS = [
    *"\t\n\r _|=#\\\"',;:<>{}[]()*+?~-$%!.\0\u2028\ufeff\u0301",
    *("", "\n\n", "0", "-1", "1-2", "1.1", "1e999", "9" * 30, "{999999}", "nan", "null", "true"),
    *("(" * 2000, "[" * 2000, "\\uD800", "(.*)*", "Placeholder=Yes", "Chunk=NG:1", "# newdoc\n"),
]
_VALUES = [None, True, 0, -1, 1, 2**31, 10**30, 0.5, 1e308, float("nan"), "", "x", [], {}, [[]]]


def spoil_bytes(data, random):
    for _ in range(random.choice([1, 1, 2, 8])):
        start = random.randrange(len(data) + 1)
        end = start + random.choice([0, 1, 1, 1, 4, 40, len(data)])
        data = data[:start] + random.randbytes(random.choice([0, 1, 1, 4])) + data[end:]
    return data


def spoil_text(data, random):
    """Swap, repeat, drop or replace some lines or words."""
    for _ in range(random.choice([1, 1, 2, 5])):
        parts = re.findall(random.choice([rb"[^\n]*\n?", rb"[\w\x80-\xff]+|\W", rb"\S+|\s+"]), data)
        parts = parts or [b""]
        place = random.randrange(len(parts))
        other = random.choice([random.choice(_WORDS).encode(), random.choice(parts)])
        parts[place] = random.choice([other, other, parts[place] + other, parts[place] * 2, b""])
        data = b"".join(parts)
    return data


def spoil_archive(original, path, random):
    """Change one value or array, and write the checksum anew, as a faulty program might."""
    with zipfile.ZipFile(original) as bundle:
        manifest = json.loads(bundle.read("manifest.json"))
    kind, version = manifest.pop("kind"), manifest.pop("format")
    arrays = dict(read_archive(original, kind, version).arrays)
    if random.random() < 0.5:
        manifest = _spoil_value(manifest, random)
    else:
        name = random.choice(sorted(arrays))
        arrays[name] = _spoil_array(arrays[name], random)
    write_archive(path, kind, version, Archive(manifest, arrays))


def _spoil_value(container, random):
    key = random.choice(list(container) if isinstance(container, dict) else range(len(container)))
    if container[key] and isinstance(container[key], dict | list) and random.random() < 0.8:
        _spoil_value(container[key], random)
    elif random.random() < 0.15:
        del container[key]
    else:
        container[key] = random.choice(_VALUES)
    return container


def _spoil_array(array, random):
    with np.errstate(all="ignore"):
        changed = array.copy()
        if array.size:
            value = np.array(random.choice([-1, 0, 255, 2**31 - 1, np.nan, np.inf]))
            changed.flat[random.randrange(array.size)] = value.astype(array.dtype)
        retyped = array.astype(random.choice(["?", "i1", "u8", "f2", "f8", "c8", ">i4", "S2"]))
    shapes = [array[:0], array[1:], array[::-1], array[None], array.T, array.ravel(), np.array(1)]
    return random.choice([changed, changed, retyped, random.choice(shapes)])
