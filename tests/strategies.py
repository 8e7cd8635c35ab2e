"""Random trees and requests, over so few values that requests often match."""

from hypothesis import strategies as st

LABELS = ["obj", "obl", "obl:agent", "punct", "conj"]
LEXICON = [{"word": w, "tag": t, "kind": k} for w, t, k in ["aNx", "aVy", "bNy", "éVx", "bNz"]]
LEXICON = [row | {"tag": {"N": "NOUN", "V": "VERB"}[row["tag"]]} for row in LEXICON]
NODE_TESTS = [
    *["upos=NOUN", "upos=NOUN|VERB", "upos<>VERB", "upos", "lemma=a", 'lemma="é"|b', "!lemma", "form<>a"],
    *["Number=Sing", "Number<>Sing", "!Number", "Gloss=x", "Gloss=*", 'form=re"[ab]"', "lemma<>/a|é/"],
    "Gloss=x/upos=NOUN",
]
ARROWS = [
    *["->", "->", "->", "-[obj]->", "-[obj|obl]->", "-[^obj]->", "-[1=obl]->", "-[2=*]->", "-[!2]->"],
    *['-[re".*obl.*"]->', "-[1<>punct, !enhanced]->"],
]
ON_NODES = [
    *["{a} < {b}", "{a} > {b}", "{a} << {b}", "{a} << {b}", "{a} >> {b}", "{a} ->> {b}", "{a} ->> {b}"],
    *["{a}.upos = {b}.upos", "{a}.form <> {b}.lemma", "{a}.form = {b}.lemma", "{a}.upos <> NOUN", "!{a}.Number"],
    *["delta({a},{b}) = 2", "delta({a},{b}) < 0", "length({a},{b}) <= 2", "length({a},{b}) > 1", "{a}.__id__ >= 2"],
    *["proj_size({a}) > 1", "height({a}) = 2", "cont_proj_size({a}) < proj_size({b})", "constituent_size({a}) = 2"],
    *["{a} {arrow} *", "* {arrow} {a}", "meta.genre = news", "global.is_projective", "global.is_not_tree"],
]
ON_EDGES = ["{e} >< {f}", "{e} <> {f}", "{e} << {f}", "{a} << {e}", "{e}.1 = {f}.1", "{e}.length > 1", "{e}.delta = -1"]
ON_LEXICON = [
    "{a}.lemma = lex.word",
    "lex.tag = {a}.upos",
    "{a}.form <> lex.word",
    "lex.kind <> x",
    "{a} [lemma=lex.word]",
]


@st.composite
def sentences(draw):
    size = draw(st.integers(1, 6))
    order = draw(st.permutations(range(1, size + 1)))
    heads = {word: draw(st.sampled_from(order[:place] or [0])) for place, word in enumerate(order)}
    ids = [str(word) for word in range(1, size + 1)]
    if draw(st.integers(0, 3)) == 3:
        after = draw(st.integers(0, size))
        ids.insert(after, f"{after}.1")
    lines = draw(st.sampled_from([[], ["# genre = news"], ["# genre = blog"]]))[:]
    for word in ids:
        if word == "1" and size > 1 and draw(st.booleans()):
            lines.append("1-2\tab" + "\t_" * 8)
        deps = draw(st.lists(st.tuples(st.sampled_from(["0", *ids]), st.sampled_from(LABELS)), max_size=2))
        columns = [
            [word],
            ["a", "b", "e\u0301"],
            ["a", "b", "é", "e\u0301", "_"],
            ["NOUN", "VERB", "ADJ"],
            ["_"],
            ["_", "Number=Sing", "Case=Nom|Number=Plur"],
            [str(heads[int(word)]) if word.isdigit() else "_"],
            LABELS if word.isdigit() else ["_"],
            ["|".join(map(":".join, deps)) or "_"],
            ["_", "Gloss=x", "odd|Gloss=y"],
        ]
        lines.append("\t".join(draw(st.sampled_from(values)) for values in columns))
    return "\n".join(lines) + "\n\n"


corpora = st.lists(sentences(), min_size=3, max_size=6)


@st.composite
def _block(draw, outer, own, edges, edge_names, lexicon):
    """Each of the `own` nodes is declared, by a bracket or an edge; then come some constraints."""
    nodes, edges, clauses = list(outer), list(edges), []
    for node in own:
        if nodes and draw(st.integers(0, 2)):
            source, target = draw(st.permutations([draw(st.sampled_from(nodes)), node]))
            name = edge_names.pop() if edge_names and draw(st.booleans()) else None
            clauses.append(f"{name + ': ' if name else ''}{source} {draw(st.sampled_from(ARROWS))} {target}")
            edges += [name] if name else []
        else:
            brackets = draw(st.lists(st.sampled_from(["", *NODE_TESTS]), min_size=1, max_size=2))
            clauses.append(f"{node} {'|'.join(f'[{test}]' for test in brackets)}")
        nodes.append(node)
    forms = ON_NODES + ["{a} {arrow} {b}"] * 3 + ON_EDGES * 2 * bool(edges) + ON_LEXICON * 6 * lexicon
    for form in draw(st.lists(st.sampled_from(forms), max_size=3 if lexicon else 2)) if nodes else ():
        a, b = (draw(st.permutations(nodes)) * 2)[:2]
        e, f = (draw(st.permutations(edges or ["e"])) * 2)[:2]
        clauses.append(form.format(a=a, b=b, e=e, f=f, arrow=draw(st.sampled_from(ARROWS))))
    return "; ".join(draw(st.permutations(clauses))), nodes, edges


@st.composite
def requests(draw, lexicon=False):
    """A request, and the nodes of its pattern. The first is `_anchor_`."""
    own = ["_anchor_", *draw(st.lists(st.sampled_from(["B", "C", "D$"]), unique=True, max_size=3))]
    pattern, nodes, edges = draw(_block([], own, [], ["e", "f"], lexicon))
    text = f"pattern {{ {pattern} }}"
    for kind in draw(st.lists(st.sampled_from(["with", "without"]), max_size=2)):
        local = draw(st.lists(st.sampled_from(["X", "Y$"]), unique=True, max_size=2))
        text += f" {kind} {{ {draw(_block(nodes, local, edges, ['g'], lexicon))[0]} }}"
    return text, nodes
