"""From text to the syntax tree."""

import re
import threading
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer
from lark.exceptions import UnexpectedInput

from ucxn.cache import cache_folder
from ucxn.errors import did_you_mean, warn
from ucxn.grew import syntax
from ucxn.grew.places import Document, Place
from ucxn.grew.regexes import Regex
from ucxn.grew.slips import describe_syntax_error
from ucxn.grew.syntax import ABSENT, PRESENT, Ref, Test, number_text

RESERVED = frozenset(
    "pattern with without global commands rule package strat include import from insert unorder shift shift_in "  # noqa: SIM905
    "shift_out add_edge del_edge add_node del_node del_feat append_feats prepend_feats "
    "Pick Alt Seq Iter If Try Empty Onf".split()
)
MEASURES = {"delta": 2, "length": 2, "proj_size": 1, "cont_proj_size": 1, "constituent_size": 1, "height": 1}

Children = list[Any]


def parse_request(document: Document) -> syntax.Request:
    request: syntax.Request = _parse(document, "request")
    return request


def parse_key(document: Document) -> syntax.Key:
    key: syntax.Key = _parse(document, "key")
    return key


def parse_rule_file(document: Document) -> tuple[syntax.Declaration, ...]:
    declarations: tuple[syntax.Declaration, ...] = _parse(document, "file")
    return declarations


def _unescape(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text) if "\\" in text else text


def _ref(token: Token) -> Ref:
    return Ref(*token.split("."))


def _trees(children: Children) -> tuple[Any, ...]:
    return tuple(child for child in children if child is not None and not isinstance(child, Token))


class _Builder(Transformer[Token, Any]):
    """Builds the tree while Lark parses. Each method is named after a rule of the grammar."""

    document: Document

    def _place(self, first: Any, last: Any = None) -> Place:
        last = first if last is None else last
        start = first.start_pos if isinstance(first, Token) else first.start
        end = last.end_pos if isinstance(last, Token) else last.end
        return Place(self.document, start or 0, end or 0)

    def _name(self, token: Token) -> str:
        if token in RESERVED:
            raise self._place(token).error(f"{token} is a reserved word in Grew. Choose another name.")
        return str(token)

    def _value(self, token: Token) -> str:
        if token.type == "STRING":
            return unicodedata.normalize("NFC", _unescape(token[1:-1]))
        if token.type == "NUMBER":
            return number_text(float(token))
        if token.type == "ID_WITH_DOT":
            warn(self._place(token).error(f'Grew drops the dot of a bare {token} Write "{token}" to keep it.'))
            return token[:-1]
        if token.type == "ID" and token in RESERVED:
            raise self._place(token).error(f'{token} is a reserved word in Grew. Put it in quotes: "{token}".')
        return str(token)

    def _test(self, feature: str, operator: str, values: list[Token], place: Place) -> Test:
        first, negated = values[0], operator == "<>"
        if first.type == "STAR":
            if negated:
                raise self._place(first).error("<> * is not Grew. Write ! before a feature to say that it is absent.")
            return Test(feature, PRESENT, True, place)
        if first.type == "REF":
            return Test(feature, _ref(first), negated, place)
        if first.type == "REGEX":
            return Test(feature, Regex(_unescape(first[3:-1]), self._place(first)), negated, place)
        if first.type == "PERL_REGEX":
            source = first[1 : first.rindex("/")].replace("\\\\", "\\")
            return Test(feature, Regex(source, self._place(first), True, first.endswith("i")), negated, place)
        return Test(feature, frozenset(map(self._value, values)), negated, place)

    def test(self, children: Children) -> Test:
        place = self._place(children[0], children[-1])
        if (name := children[children[0] == "!"]).type == "ID":
            self._name(name)
        if len(children) <= 2:
            is_absent = len(children) == 2
            return Test(str(children[-1]), ABSENT if is_absent else PRESENT, not is_absent, place)
        feature, operator, *values = children
        if colon := next((value for value in values if value.type == "WORD" and ":" in value), None):
            raise self._place(colon).error(f'Write -[{colon}]-> for a whole label, or quote the value: "{colon}".')
        return self._test(str(feature), operator, values, place)

    def fallback_test(self, children: Children) -> Test:
        feature, operator, *values, other, other_value = children
        place = self._place(feature, other_value)
        if operator != "=" or len(values) > 1 or values[0].type == "NUMBER":
            raise place.error("a test with / takes one word or string on each side, as in ExtPos=ADV/upos=ADV")
        otherwise = self._test(str(other), "=", [other_value], place)
        return self._test(str(feature), "=", values, place)._replace(otherwise=otherwise)

    def bracket(self, children: Children) -> tuple[tuple[Test, ...], Token]:
        return _trees(children), children[-1]

    def node_clause(self, children: Children) -> syntax.NodeClause:
        node, *brackets = children
        place = self._place(node, brackets[-1][1])
        return syntax.NodeClause(self._name(node), tuple(tests for tests, _ in brackets), place)

    def arrow(self, children: Children) -> tuple[Test, ...]:
        return ()

    def label_arrow(self, children: Children) -> tuple[Test, ...]:
        labels = [token for token in children if token.type in ("WORD", "STRING", "REGEX")]
        return (self._test("label", "<>" if children[0] == "-[^" else "=", labels, self._place(labels[0], labels[-1])),)

    regex_arrow = label_arrow

    def feature_arrow(self, children: Children) -> tuple[Test, ...]:
        return _trees(children)

    def edge_clause(self, children: Children) -> syntax.EdgeClause:
        source, tests, target = children
        place = self._place(source, target)
        if source == target == "*":
            raise place.error("an edge needs a name at one end at least")
        source, target = (None if end == "*" else self._name(end) for end in (source, target))
        return syntax.EdgeClause(None, source, target, tests, place)

    def named_edge_clause(self, children: Children) -> syntax.EdgeClause:
        place = self._place(children[0], children[-1])
        return self.edge_clause(children[1:])._replace(name=self._name(children[0]), place=place)

    def relation(self, children: Children) -> syntax.Relation:
        left, operator, right = children
        return syntax.Relation(self._name(left), str(operator), self._name(right), self._place(left, right))

    def measure(self, children: Children) -> tuple[syntax.Measure, Place]:
        function, *nodes = (str(token) for token in children if token.type == "ID")
        place = self._place(children[0], children[-1])
        if function not in MEASURES:
            raise place.error(f"Grew has no measure {function}. It has {', '.join(MEASURES)}.")
        if len(nodes) != MEASURES[function]:
            raise place.error(f"{function} takes {'one node' if MEASURES[function] == 1 else 'two nodes'}")
        return syntax.Measure(function, tuple(nodes)), place

    def comparison(self, children: Children) -> syntax.Clause:
        left, operator, right = children
        operator = {"≤": "<=", "≥": ">="}.get(operator, str(operator))
        place = self._place(*(side if isinstance(side, Token) else side[1] for side in (left, right)))
        if isinstance(left, Token) and operator in ("=", "<>") and right.type != "REF":
            owner, feature = _ref(left)
            return syntax.RefTest(owner, self._test(feature, operator, [right], place), place)
        if not isinstance(left, Token) and isinstance(right, Token) and "." in right:
            raise self._place(right).error("a measure is compared with a whole number")
        left, right = (
            side[0] if not isinstance(side, Token) else _ref(side) if side.type == "REF" else float(side)
            for side in (left, right)
        )
        return syntax.Comparison(left, operator, right, place)

    def presence(self, children: Children) -> syntax.Clause:
        (owner, feature), place = _ref(children[-1]), self._place(children[0], children[-1])
        is_absent = len(children) == 2
        if owner != "global":
            return syntax.RefTest(owner, Test(feature, ABSENT if is_absent else PRESENT, not is_absent, place), place)
        if is_absent:
            raise place.error("a shape is negated in its name, as in global.is_not_projective")
        return syntax.Shape(feature, place)

    def fallback_clause(self, children: Children) -> syntax.RefTest:
        (owner, feature), other, value = _ref(children[0]), children[1], children[2]
        place = self._place(children[0], value)
        test = self._test(feature, "=", [value], place)
        return syntax.RefTest(owner, test._replace(otherwise=test._replace(feature=str(other))), place)

    def global_item(self, children: Children) -> syntax.Clause:
        (test,) = children
        if isinstance(test.value, Ref):
            raise test.place.error(f'a value with a dot needs quotes: "{".".join(test.value)}"')
        if isinstance(test.value, Regex) and test.negated:
            raise test.place.error(
                f'Grew has no <> with an expression here. Write without {{ meta.{test.feature} = re"..." }}.'
            )
        is_bare_word = test.place.text == test.feature
        return syntax.Shape(test.feature, test.place) if is_bare_word else syntax.RefTest("meta", test, test.place)

    def block(self, children: Children) -> syntax.Block:
        return syntax.Block(str(children[0]), _trees(children), self._place(children[0], children[-1]))

    def request(self, children: Children) -> tuple[Any, ...]:
        return _trees(children)

    file = commands = request

    def option(self, children: Children) -> tuple[str, str]:
        if children[0] not in (options := ("gap", "min", "max", "sep", "index")):
            raise self._place(children[0]).error(f"unknown option {children[0]}.{did_you_mean(children[0], options)}")
        return str(children[0]), self._value(children[1])

    def feature_key(self, children: Children) -> syntax.Key:
        first = _ref(children[0])
        return syntax.Key("feature", (first, *(Ref(first.owner, str(name)) for name in children[1:])))

    def option_key(self, children: Children) -> syntax.Key:
        return syntax.Key("option", (_ref(children[0]), dict(children[1:])))

    def measure_key(self, children: Children) -> syntax.Key:
        return syntax.Key("measure", (children[0][0],))

    def order_key(self, children: Children) -> syntax.Key:
        return syntax.Key("order", tuple(map(str, children)))

    def label_key(self, children: Children) -> syntax.Key:
        return syntax.Key("label", tuple(map(str, children)))

    def sum_key(self, children: Children) -> syntax.Key:
        return syntax.Key("sum", (children[0], str(children[1]), children[2]))

    def tuple_key(self, children: Children) -> syntax.Key:
        return syntax.Key("tuple", tuple(children))

    def block_key(self, children: Children) -> syntax.Key:
        return syntax.Key("block", (self.block(children)._replace(kind="with"),))

    def assignment(self, children: Children) -> syntax.Assignment:
        target, *tokens = children
        items = tuple(_ref(token) if token.type == "REF" else self._value(token) for token in tokens)
        return syntax.Assignment(_ref(target), items, self._place(target, tokens[-1]))

    def edit(self, children: Children) -> Place:
        return self._place(children[0], children[-1])

    def lexicon_files(self, children: Children) -> list[syntax.LexiconSource]:
        pairs = zip(children[::2], children[1::2], strict=True)
        return [
            syntax.LexiconSource(self._name(name), _unescape(file[1:-1]), self._place(file)) for name, file in pairs
        ]

    def rule(self, children: Children) -> syntax.RuleSyntax:
        name, lexicons, request, commands, *tables = children
        lexicons += [syntax.LexiconSource(table.split()[1], None, self._place(table)) for table in tables]
        assignments = tuple(command for command in commands if isinstance(command, syntax.Assignment))
        edits = tuple(command for command in commands if isinstance(command, Place))
        return syntax.RuleSyntax(self._name(name), request, assignments, edits, tuple(lexicons), self._place(name))

    def package(self, children: Children) -> syntax.Package:
        return syntax.Package(self._name(children[0]), children[1])

    def inclusion(self, children: Children) -> syntax.Inclusion:
        return syntax.Inclusion(_unescape(children[1][1:-1]), children[0] == "import", self._place(children[1]))

    def strategy(self, children: Children) -> None:
        """Strategies steer rewriting. Here every rule runs."""


_builder = _Builder()
_builder_lock = threading.Lock()


@cache
def _parser(start: str) -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    folder = cache_folder()
    tables = str(folder / f"{start}.lark") if folder else False  # Lark checks that they fit the grammar
    return Lark(grammar, parser="lalr", start=start, transformer=_builder, maybe_placeholders=False, cache=tables)


def _parse(document: Document, start: str) -> Any:
    with _builder_lock:
        _builder.document = document
        try:
            return _parser(start).parse(document.text)
        except UnexpectedInput as error:
            raise describe_syntax_error(error, document, start) from None
