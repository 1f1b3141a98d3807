"""Turns bytes into text when their charset label is right, wrong or missing."""

import codecs
import re
from functools import lru_cache

import webencodings

# Mail programs write the name of a standard and mean their vendor's superset of it.
_SUPERSETS = {
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso2022_jp": "iso2022_jp_ext",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
}
_MULTIBYTE = {"big5hkscs", "cp932", "cp949", "cp950", "euc_jp", "gb18030"}
# Python also has codecs that are no charsets (base64, unicode_escape), which a label must not pick.
_PYTHON_CHARSET = re.compile(r"(cp|iso|utf|mac|euc|koi|big5|gb|hz|shift|tis|johab)")
_CANDIDATES = [
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("koi8_r", "iso8859_2", "iso8859_7", "cp932", "euc_jis_2004", "cp949", "gb18030", "big5hkscs"),
]
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_JIS_ESCAPE = re.compile(rb"\x1b\$[B@]")
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_MARKUP = re.compile(rb"<[a-zA-Z/!][^<>]*>")
_META = re.compile(rb"""<meta[^<>]{0,200}charset\s?=\s?["']?([\w.:-]{1,40})""", re.IGNORECASE)
_STRAY = re.compile("[\udc80-\udcff]")
_STRAY_AS_WESTERN = {0xDC00 + b: bytes([b]).decode("cp1252", "ignore") for b in range(128, 256)}
_WESTERN_ALPHABETS = ("äöüßéè", "àâçéèêëîïôùûüœ", "áéíóúüñç", "áâãàçéêíóôõú", "àèéìòù", "åäöæøéü")
_NOT_WESTERN = re.compile("\ufffd|[a-z][\xa1-\xac\xaf-\xb3\xb5\xb6\xb8-\xbf][a-z]")
_SAMPLE_BYTES = 16_384


def decode(data: bytes, label: str | None = None, hint: str | None = None) -> str:
    """The text in `data`. `label` is what the sender declared; `hint` a charset named nearby."""
    for mark, name in _MARKS:
        if data.startswith(mark):
            return data.decode(name, "replace")
    declared = _codec(label)
    if declared and declared.startswith(("utf-16", "utf-32")):
        if b"\0" in data or not data.isascii():
            return data.decode(declared, "replace")
        declared = None
    if data.isascii():
        if declared in ("utf-7", "hz", "iso2022_kr"):
            return data.decode(declared, "replace")
        return _japanese(data) if _JIS_ESCAPE.search(data) else data.decode("ascii")

    # Other charsets are almost never valid UTF-8 by chance, bar a few CJK characters on their own.
    if declared in _MULTIBYTE and len(data) <= 8 and (text := _strictly(data, declared)):
        return text
    if text := _strictly(data, "utf-8"):
        return text
    escaped = data.decode("utf-8", "surrogateescape")
    stray = len(_STRAY.findall(escaped))
    sound = len(escaped) - len(escaped.encode("ascii", "ignore")) - stray
    if sound >= (stray if declared in (None, "utf-8") else 4 * stray):
        # UTF-8 with a legacy footer or signature pasted in.
        return escaped.translate(_STRAY_AS_WESTERN)

    for codec in (declared, _codec(hint)):
        if codec and not codec.startswith(("utf", "iso2022", "hz")):
            text = data.decode(codec, "replace")
            # Programs say Latin-1 when they do not know.
            if not _foreign_words(data) if codec == "cp1252" else text.count("\ufffd") * 4 <= stray:
                return text
    return data.decode(_guess(data), "replace")


def decode_file(data: bytes, label: str | None = None) -> str:
    """A text file, which unlike a body may be UTF-16 with neither a mark nor a label."""
    even, odd = (data[start:_SAMPLE_BYTES:2].count(0) for start in (0, 1))
    if max(even, odd) > 4 * min(even, odd) + min(len(data), _SAMPLE_BYTES) // 50:
        label = "utf-16-le" if odd > even else "utf-16-be"
    return decode(data, label)


def decode_html(data: bytes, label: str | None = None) -> str:
    """A page may name its charset itself, which counts when the label fails."""
    named = _META.search(data, 0, _SAMPLE_BYTES)
    return decode(data, label, named[1].decode() if named else None)


@lru_cache(maxsize=256)
def _codec(label: str | None) -> str | None:
    """Python's name for a label, or None for one that says nothing about bytes above 127."""
    label = (label or "").strip("\"' \t;").lower().removeprefix("3d")
    if label in ("", "us-ascii", "ascii", "ansi_x3.4-1968") or not label.isascii():
        return None
    known = webencodings.lookup(label)
    if known and known.name not in ("replacement", "x-user-defined"):
        name: str = known.codec_info.name
    else:
        try:
            name = codecs.lookup(re.sub(r"^(x-)?(windows|win|cp|ms)-?", "cp", label)).name
        except (LookupError, ValueError):
            return None
        if not _PYTHON_CHARSET.match(name):
            return None
    return _SUPERSETS.get(name, name)


def _strictly(data: bytes, codec: str) -> str | None:
    try:
        return data.decode(codec)
    except UnicodeError:
        return None


def _japanese(data: bytes) -> str:
    # Windows adds circled digits and the like, which JIS X 0213 has at the same places.
    return _strictly(data, "iso2022_jp_ext") or (
        _JIS_ESCAPE.sub(b"\x1b$(Q", data).replace(b"\x1b(J", b"\x1b(B")
    ).decode("iso2022_jp_2004", "replace")


def _guess(data: bytes) -> str:
    import chardet

    lines = (line for line in _MARKUP.sub(b" ", data).splitlines() if not line.isascii())
    sample = b"\n".join(lines)
    if len(sample) > _SAMPLE_BYTES:
        sample = sample[:_SAMPLE_BYTES].rpartition(b" ")[0] or sample[:_SAMPLE_BYTES]
    if _looks_western(sample):
        return "cp1252"
    found = chardet.detect(sample, include_encodings=_CANDIDATES)["encoding"]
    return _codec(found) or "cp1252"


def _looks_western(data: bytes) -> bool:
    """A few accents are too little for statistics, and are most often Western."""
    text = data.decode("cp1252", "replace")
    letters = {sign for sign in set(text.lower()) if sign.isalpha() and sign > "\xba"}
    return (
        not _NOT_WESTERN.search(text)
        and not _foreign_words(data)
        and any(letters <= set(alphabet) for alphabet in _WESTERN_ALPHABETS)
    )


def _foreign_words(data: bytes) -> bool:
    """Whether bytes above 127 make whole words, as they do in no language with Latin letters."""
    runs = _HIGH_BYTES.findall(data[:_SAMPLE_BYTES])
    in_words = sum(len(run) for run in runs if len(set(run)) > 3)
    return 2 * in_words > sum(map(len, runs))
