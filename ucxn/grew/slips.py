"""Syntax errors in a linguist's terms, with advice for the slips that people really make."""

import re
import unicodedata

from lark.exceptions import UnexpectedInput

from ucxn.errors import UcxnError, did_you_mean
from ucxn.grew.places import Document, Place

HERE = "\x00"  # marks, in the text that the slips are matched on, where the parser gave up
ONLY_CODE = re.compile(r'"(?:[^"\\\n]|\\.)*"|(%[^\n]*)')
QUOTED = r'"[^"\n]*"'

# Tried in order. The first whose expression is found around HERE gives the advice.
SLIPS = [
    (r"\x00[“”„‟«»‘’]", 'these are typographic quotes. Grew needs straight ones: "...".'),
    (r"\x00[–—−]", "this is a typographic dash. An arrow needs plain hyphens: -[obj]->."),
    (r'=\w+\x00\*|[=|]\s*r\x00"', 'for a wildcard, write a regular expression: re"VB.*".'),
    (r"\x00'", 'Grew takes double quotes only: "...".'),
    (r"\x00#BEGIN", "a lexicon stands after the closing brace of its rule, and ends with a line #END."),
    (r"\x00(#|//|/\*)", "a comment starts with % in Grew."),
    (r"\x00\]\s+->|\x00\]-\s+>", "write ]-> without a space."),
    (r"-\[[^\]]*\x00\](?!->)", "an edge ends in ]->, as in A -[obj]-> B."),
    (r"\x00-\s+\[|\x00-+\w[\w:]*-+>|\x00(-->|→|=>)|-\w+\x00?->\s*\x00", "an edge is written A -[obj]-> B, or A -> B."),
    (r"<\x00?-", "arrows point from head to dependent: write HEAD -[obj]-> DEPENDENT."),
    (r"\w\s*\[[^\]]*\x00?\]\x00?->", "an edge starts with -[, as in A -[obj]-> B."),
    (r"->\s*\w+\s*\x00(-\[|->)", "arrows cannot be chained. Write two clauses: A -> B; B -> C."),
    (r"(<<?|>>?)\s*\w+\s*\x00[<>]", "orders cannot be chained. Write two clauses: A < B; B < C."),
    (r"\]\s*\x00(-\[|->)|->\s*\w+\s*\x00\[", "a node's features and its edges are separate clauses: A [...]; A -> B."),
    (r"-\[\s*\x00/", 'between edge brackets, a regular expression is written re"...".'),
    (r"-\[[^\]=]*\x00,", "alternative relations are joined by |, as in -[obj|iobj]->."),
    (r"-\[[^\]]*,\s*\w+\s*\x00\]", "to ask for any subtype, write 2=*."),
    (r"-\[[^\]]*\x00\*", "for a relation with all its subtypes, write -[1=obl]->."),
    (r"-\[\s*!\s*\w+\s*\x00\||-\[[^\]]*\x00\^", "to exclude relations, write -[^obj|iobj]->."),
    (r"\w\s*:\s*(\x00\*|[^;]*->\s*\x00\*)", "an edge with * at one end cannot have a name."),
    (r"\[[^\]]*\w\x00\[", "a layered feature such as Number[psor] is written Number__psor."),
    (r"\x00!=", "Grew writes <> for 'is not'."),
    (r"=\x00=", "Grew writes a single =."),
    (r"\[[^\]]*\x00:", "a feature is tested with =, as in [upos=NOUN]. A value with a colon needs quotes."),
    (r"\[[^\]]*\|\s*\w+\s*\x00=", "| separates values. For 'this feature or that one', write A [f=a]|[g=b]."),
    (r'\|\s*re\x00"|\|\s*\x00(re"|/)|re"[^"]*"\s*\x00\|', "a regular expression cannot be one of a list of values."),
    (rf"\w\.\w+\s*(=|<>)\s*(\w+|{QUOTED})\s*\x00\|", "a list of values goes in a bracket: A [f=a|b]."),
    (r"\[[^\]]*\x00(&|and\b|AND\b)", "the tests in a bracket are separated by commas."),
    (r"\x00(or|OR)\b", "alternatives are joined by |, as in [upos=NOUN|PROPN]."),
    (r"\[[^\]]*\x00;\s*\w+\s*(=|<>)", "the tests in a bracket are separated by commas."),
    (r"\[[^\]\[]*\x00[;}]", "a ] is missing before this point."),
    (r"[{;]\s*\w*\x00[^\x00-\x7f\s]", "names take the letters A to Z, digits and _ only."),
    (r"(=|<>|\|)\s*[\w'.-]*\x00(?![\]};,|]|$)\S", 'a value needs quotes unless it is a plain ASCII word: "...".'),
    (r"-\[[^\]]*\x00[^\x00-\x7f]", 'a relation needs quotes unless it is plain ASCII: "...".'),
    (r"(=|<>|\|)\s*\x00[\]};,|]", 'a value is missing here. Punctuation as a value needs quotes: ",".'),
    (r"\[[^\]]*\s\x00\w", "tests in a bracket are separated by commas, and a value with a space needs quotes."),
    (r";\s*\x00;", "there is one ; too many."),
    (r"\x00,", "clauses are separated by ; and not by commas."),
    (r"[{;]\s*\w+\s*\x00=", "a test names its node, as in A [upos=NOUN] or A.upos = NOUN."),
    (r"[{;]\s*\x00\[", "a bracket follows the name of a node, as in A [upos=NOUN]."),
]
KEYWORDS = ("pattern", "with", "without", "global", "commands", "rule", "package", "strat", "include", "import")
TERMS = {
    "ID": "a name",
    "REF": "a feature such as A.lemma",
    "STRING": "a string in quotes",
    "NUMBER": "a number",
    "WORD": "a relation",
    "LBRACE": "{",
    "RBRACE": "}",
    "LSQB": "[",
    "RSQB": "]",
    "LPAR": "(",
    "RPAR": ")",
    "SEMICOLON": ";",
    "EQUAL": "=",
    "EQUALITY": "=",
    **{keyword.upper(): keyword for keyword in KEYWORDS},
}
EXAMPLES = {
    "request": "A request looks like: pattern { V -[obj]-> O }",
    "file": "A rule looks like: rule NAME { pattern { ... } commands { ... } }",
    "key": "A key looks like A.lemma, e.label, A#B or length(A,B).",
}


def describe_syntax_error(error: UnexpectedInput, document: Document, start: str) -> UcxnError:
    """The error for a text that is not what the grammar's `start` rule describes."""
    token = getattr(error, "token", None)
    # Comments are blanked, so that no slip is seen in one.
    code = ONLY_CODE.sub(lambda match: " " * len(match[0]) if match[1] else match[0], document.text)
    position = len(code.rstrip()) if token is not None and token.type == "$END" else error.pos_in_stream or 0
    before, after = code[:position], code[position:]
    expected = set(getattr(error, "accepts", None) or getattr(error, "allowed", None) or ())
    place = Place(document, position, position)
    word = re.match(r"\w+|\S?", after)[0]  # type: ignore[index]

    if re.search(r"(?m)^1(\t[^\t\n]*){9}", document.text):
        return UcxnError("this is CoNLL-U, where a request or a pattern file is expected", document.name)
    if start == "key" and word == ",":
        return place.error("for several keys, give --by for each.")
    # A string may span lines, so an open quote shows only later.
    strings = re.finditer(r'"(?:[^"\\\n]|\\.)*("?)', code)
    if unclosed := next((s for s in strings if not s[1] and s.start() <= position), None):
        return Place(document, unclosed.start(), unclosed.end()).error("this quote is not closed on its line.")
    if after and not after[0].isascii() and unicodedata.category(after[0]) in ("Zs", "Cf"):
        return place.error(f"there is an invisible {unicodedata.name(after[0])} here. Type a plain space instead.")
    if not after.strip() and before.count("{") > before.count("}"):
        return place.error("the text ends here, but a } is missing.")
    if not before.strip() and start == "request" and word in ("rule", "package", "strat", "include", "import"):
        return place.error("this is a rule file, not a request. Give it with -p.")
    if "SEMICOLON" in expected and word in KEYWORDS:
        return place.error(f"a }} is missing before {word}.")
    if opener := re.search(r"[;{]\s*(with|without|pattern|global|commands)\s*$", before) if word == "{" else None:
        return Place(document, opener.start(1), position).error(f"a }} is missing before {opener[1]}.")
    is_in_bracket = re.search(r"\[[^\]]*$", re.sub(QUOTED, "", before))
    if "SEMICOLON" in expected and re.match(r"[\w*!]", after) and before[-1:].isspace() and not is_in_bracket:
        end = len(before.rstrip())
        return Place(document, end, end).error("a ; is missing here. A new line does not end a clause.")
    surroundings = before[-300:] + HERE + after[:300]
    for slip, advice in SLIPS:
        if re.search(slip, surroundings):
            return place.error(advice)
    if word == "commands" and start == "request":
        return place.error("commands belong in a rule, and a request has none.")
    if word == "}" and "COMMANDS" in expected:
        return place.error('this rule has no commands. Add: commands { _anchor_.Cxn = "Name" }')
    terms = sorted(TERMS[name] for name in expected if name in TERMS)
    keywords = [term for term in terms if term in KEYWORDS]
    advice = (did_you_mean(word, keywords) if word else "") or (
        f" {EXAMPLES[start]}" if keywords or start == "key" else ""
    )
    found = f"{word} cannot stand here" if word else "the text ends too early"
    return place.error(found + (f": expected {' or '.join(terms)}." if terms else ".") + advice)
