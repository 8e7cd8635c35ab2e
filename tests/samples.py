"""Small inputs for the tests."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "treebanks/demo"


def sentence(words, sent_id=None, **comments):
    """CoNLL-U from words written as FORM/LEMMA/UPOS/HEAD/DEPREL, perhaps with /FEATS and /MISC."""
    rows = [[*word.split("/"), "_", "_"] for word in words.split()]
    comments = {"sent_id": sent_id, "text": " ".join(row[0] for row in rows), **comments}
    lines = [f"# {key} = {value}" for key, value in comments.items() if sent_id]
    for number, (form, lemma, upos, head, deprel, feats, misc, *_) in enumerate(rows, 1):
        lines.append("\t".join([str(number), form, lemma, upos, "_", feats, head, deprel, "_", misc]))
    return "\n".join(lines) + "\n\n"


def with_misc(text, **fields):
    """The one sentence with new MISC fields, given as w2="...", for word 2."""
    for word, misc in fields.items():
        text = re.sub(rf"(?m)^({word[1:]}\t.*\t).*$", lambda line, misc=misc: line[1] + misc, text)
    return text


def misc_of(text):
    """The MISC fields that are not empty, by ID."""
    rows = [line.split("\t") for line in text.splitlines() if line[:1].isdigit()]
    return {row[0]: row[9] for row in rows if row[9] != "_"}


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def rule(pattern, commands='_anchor_.Cxn = "Test"', name="r", more=""):
    return f"rule {name} {{\n  pattern {{ {pattern} }} {more}\n  commands {{ {commands} }}\n}}\n"


FOG = sentence("There/there/PRON/2/expl was/be/VERB/0/root/Tense=Past fog/fog/NOUN/2/nsubj/Number=Sing", "fog")
FOG_LABELLED = with_misc(FOG, w2="Cxn=Existential-There", w3="CxnElt=2:Existential-There.Pivot")
OWLS = sentence(
    "Owls/owl/NOUN/2/nsubj/Number=Plur hunt/hunt/VERB/0/root/Tense=Pres small/small/ADJ/5/amod "
    "grey/grey/ADJ/5/amod mice/mouse/NOUN/2/obj/Number=Plur",
    "owls",
)
CAKE = sentence(
    "We/we/PRON/2/nsubj sent/send/VERB/0/root/Tense=Past her/she/PRON/2/iobj "
    "crème/crème/NOUN/5/compound cake/cake/NOUN/2/obj/Number=Sing",
    "cake",
)
EXISTENTIAL = rule(
    "_anchor_ [lemma=be]; _anchor_ -[expl]-> T; _anchor_ -[nsubj]-> P",
    '_anchor_.Cxn = "Existential-There"; P.CxnElt = "Pivot"',
    name="there_be",
)

# Words that would run as a formula, a tag, or a command of LaTeX or Markdown.
HOSTILE = '=1+1 <img%20src=x%20onerror=alert(1)> \\input{x}%&$_#^~ [a]|*b* @SUM(A1) "q",;'.split()  # noqa: SIM905
HOSTILE_FOG = sentence(
    " ".join(["There/there/PRON/2/expl", "was/be/VERB/0/root", f"{HOSTILE[0]}/{HOSTILE[0]}/NOUN/2/nsubj"])
    + "".join(f" {word}/x/X/3/dep" for word in HOSTILE[1:]),
    "=odd",
    genre=" ".join(HOSTILE),
).replace("%20", " ")
HEBREW_FOG = sentence("יש/be/VERB/0/root כאן/כאן/ADV/1/expl ערפל/ערפל/NOUN/1/nsubj ././PUNCT/1/punct", "rtl")


def fogs(count):
    """Existentials that all differ."""
    words = "There/there/PRON/2/expl was/be/VERB/0/root fog{0}/fog/NOUN/2/nsubj"
    return "".join(sentence(words.format(number), f"s{number}") for number in range(count))
