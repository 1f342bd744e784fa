"""Gives a script other inputs, so that it shows the same behaviour and is in no test."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..bytecode import cached
from ..choices.find import PLACE
from ..job import read_job
from ..nodes import clone, nodes_of
from ..study.phrases import callee, names_in
from .observations import Step
from .replay import Answer, lines_of

Change = dict[str, str]
Replay = Callable[[Sequence[Step]], list[Answer]]

_TOKEN = re.compile(r"(?<![A-Za-z\d\\%)])(?<!>&)(?:[A-Z]?[a-z]+|[A-Z]+|\d+)(?![A-Za-z\d])")
# A comment in the text of a file, or a file's ending. With another word in it, it would make no sense.
_ASIDE = re.compile(r"(?<=\n) *# .*|\.[a-z]{2,5}$")
# An encoding, a media type, a special method or a file's mode. With another word, it would name nothing.
_STANDARD = re.compile(
    r"\b(utf-?\d+|latin-?1|iso-8859-\d+|cp\d+|base64)\b|^(application|image|text)/|^(__\w+__|w|[war][b+])$",
    re.IGNORECASE,
)
# With another end, a range of characters would read as a mistake.
_RANGE = re.compile(r"\[\^?\w*\w-\w[^\]]*\]")
# Such as `gt`, or the `MMMM` of a format.
_CODE = re.compile(r"..|(.)\1+")
# A key or a digest. Its parts are no words.
_OPAQUE = re.compile(r"[A-Za-z\d]{24}")
# What a test client is given looks like a file's path, and is none.
_METHODS = ("get", "post", "put", "patch", "delete", "head", "options")
_CLIENT = re.compile(r"client|\bapp\.\w+$", re.IGNORECASE)
# One more than these is often out of range, even where nothing checks it.
_LIMITS = frozenset({12, 23, 31, 59, 100, 200, 255})
# A mock's settings, and a place within some other input, which a test has chosen with care.
_FIXED_NAMES = re.compile(r"spec|reason|status(_code)?|(\w+_)?(pos|position|cursor|index)")
_MAX_TRIES = 8
# A later word of a statement is less likely to be a mere name.
_MAX_WORDS = 2
# A reader knows these for placeholders. By length, so that widths and columns stay as they were.
_WORDS = """x y z k
foo bar baz qux abc xyz
demo spam eggs acme beta blue
alpha hello gamma delta omega
sample widget gadget foobar
example phoenix neptune
sunshine mountain
pineapple blueberry
watermelon strawberry""".split()  # noqa: SIM905
# These say which case an input is, so only a word of the same sense may stand for one.
_SYNONYMS = {
    "bad": "odd",
    "wrong": "bogus",
    "broken": "faulty",
    "invalid": "illegal",
    "missing": "lacking",
    "unknown": "strange",
    "nonexistent": "unavailable",
}
_GRAMMAR = frozenset({"not", "non", "the", "and", "for", "with", "without", "from", "this", "that", "does"})


def vocabulary_of(files: Iterable[str]) -> set[str]:
    """The words in the literals of source files. An example keeps them, since the code may look for them."""
    cache, words = read_job().bytecode_cache, set[str]()
    for file in files:
        find = functools.partial(_words_in, file)
        words |= cached(cache, "words", file, find) if cache else find()
    return words


def _words_in(file: str) -> set[str]:
    with open(file, "rb") as source:
        module = ast.parse(source.read())
    prose = {node.value for node in nodes_of(module) if isinstance(node, ast.Expr)}
    return {token.lower() for node in _literals(module) if node not in prose for token in _tokens(node)}


def vary(script: Sequence[Step], original: Sequence[Answer], kept: set[str], replay: Replay) -> list[Step]:
    """Changes inputs as far as the same lines run and each yes or no stays. Empty if none can change."""

    def holds(change: Change) -> bool:
        answers = replay(with_change(script, change))
        return verdicts_of(answers) == verdicts_of(original) and lines_of(answers) >= lines_of(original)

    fresh = only_fresh(script, with_change(script, find_change(script, kept, holds, _MAX_TRIES)))
    # With every yes gone, or every no, it would no longer show where the line is.
    is_lopsided = len(_kinds_of_verdict(original)) == 2 and len(_kinds_of_verdict(replay(fresh))) == 1
    return [] if is_lopsided else fresh


def _kinds_of_verdict(answers: Sequence[Answer]) -> set[str]:
    return {verdict for own in verdicts_of(answers) for verdict in own}


def find_change(script: Sequence[Step], kept: set[str], holds: Callable[[Change], bool], most: int) -> Change:
    """All inputs at once, or else as many as hold in `most` tries."""
    tokens = {token for own in tokens_by_input(script) for token in own}

    def is_fit(change: Change) -> bool:
        # Two keys or sizes that differed must go on differing.
        return len({change.get(token, token) for token in tokens}) == len(tokens) and holds(change)

    options = _options(script, kept)
    change = {token: others[0] for token, others in options.items()}
    if not change or is_fit(change):
        return change
    change = {}
    tries = [(token, other) for token, others in options.items() for other in others]
    for token, other in sorted(tries, key=lambda each: options[each[0]].index(each[1]))[:most]:
        if token not in change and is_fit({**change, token: other}):
            change[token] = other
    return change


def _inputs(script: Sequence[Step]) -> list[ast.stmt]:
    """A test's helper function stays as it is, so that examples can share it."""
    return [step.statement for step in script if not isinstance(step.statement, ast.FunctionDef)]


def verdicts_of(answers: Sequence[Answer]) -> list[list[str]]:
    return [[line for line in each["output"].split("\n") if line in ("True", "False")] for each in answers]


def tokens_by_input(script: Sequence[Step]) -> list[list[str]]:
    """The words and numbers in each statement's literals, in lower case."""
    return [_tokens_in(statement) for statement in _inputs(script)]


def words_in_names(script: Sequence[Step]) -> set[str]:
    """A word that the script also has as a name, such as a field's, must go on matching it."""
    return {word.lower() for _, each in script for word in re.findall(r"[A-Za-z]+", _without_texts(each))}


def _tokens_in(statement: ast.stmt) -> list[str]:
    return list(dict.fromkeys(token.lower() for node in _literals(statement) for token in _tokens(node)))


def _options(script: Sequence[Step], kept: set[str]) -> dict[str, list[str]]:
    # A helper function stays as it is, and may look for a word of the inputs.
    helpers = [each for _, each in script if isinstance(each, ast.FunctionDef)]
    names = (
        words_in_names(script)
        | _keywords_in(script)
        | _GRAMMAR
        | {word for each in helpers for word in _tokens_in(each)}
    )
    taken = {token for _, statement in script for token in _tokens_in(statement)} | kept | names
    numbers = [int(token) for own in tokens_by_input(script) for token in own if token.isdigit()]
    options: dict[str, list[str]] = {}
    for own in tokens_by_input(script):
        for token in (token for token in own if token.isdigit() and int(token) > 1):
            width = len(token) if token.startswith("0") else 0
            options[token] = [str(each).zfill(width) for each in _numbers_near(int(token), numbers)]
        # One word is enough, and leaves the rest as readable as its author made it.
        free = [
            token
            for token in own
            if token.isalpha() and not _CODE.fullmatch(token) and token not in kept | names
        ]
        if free and not options.keys() & set(free):
            changes = [
                (word, other) for word in free[:_MAX_WORDS] for other in _like(word) if other not in taken
            ]
            # An example of sorting shows nothing once its words are in order.
            in_order = [each for each in changes if _keeps_order(*each, free)]
            for word, other in (in_order or changes)[:1]:
                options[word] = [other]
                taken.add(other)
    # A 1 is often a boundary, so it changes only if nothing else can.
    has_one = any("1" in own for own in tokens_by_input(script))
    return options or ({"1": ["2"]} if has_one else {})


def _like(word: str) -> list[str]:
    if word in _SYNONYMS:
        return [_SYNONYMS[word]]
    return [other for other in _WORDS if len(other) == min(len(word), 10)]


def _keeps_order(word: str, other: str, words: Sequence[str]) -> bool:
    return all((word < each) == (other < each) for each in words if each != word)


def _keywords_in(script: Sequence[Step]) -> set[str]:
    """A word in capitals before a `=` or a `:` belongs to some format, which a library may know."""
    texts = (str(node.value) for _, statement in script for node in _literals(statement))
    return {
        word.lower() for text in texts for word in re.findall(r"[A-Z]{2,}(?=[-=:;])|(?<==)[A-Z]{2,}", text)
    }


def _numbers_near(number: int, others: Sequence[int]) -> list[int]:
    """A round number stays round, unless it would pass another input, as a start might pass its end."""
    steps = (-1, -2) if number in _LIMITS else (1, 2, -1)
    if number % 100 == 0:
        leaps = (-10, -20) if number in _LIMITS else (100, 200)
        low, high = sorted((number, number + leaps[0]))
        steps = steps if any(low < each < high for each in others) else leaps
    return [number + step for step in steps]


def with_change(script: Sequence[Step], change: Change) -> list[Step]:
    def replace(match: re.Match[str]) -> str:
        word = match[0]
        other = change.get(word.lower(), word)
        return other.upper() if word.isupper() else other.capitalize() if word.istitle() else other

    steps = [Step(kind, clone(statement)) for kind, statement in script]
    for node in (node for statement in _inputs(steps) for node in _literals(statement)):
        if isinstance(node.value, str):
            node.value = _TOKEN.sub(replace, node.value)
        elif isinstance(node.value, bytes):
            node.value = _TOKEN.sub(replace, node.value.decode("latin-1")).encode("latin-1")
        elif isinstance(node.value, (int, float)):
            node.value = type(node.value)(_TOKEN.sub(replace, repr(node.value)))
    return steps


def only_fresh(script: Sequence[Step], changed: Sequence[Step]) -> list[Step]:
    """Drops each question that is the test's own: neither it, nor anything that it reads, has changed."""
    touched: set[str] = set()
    kept: list[Step] = []
    variables = _variables(changed)
    for before, after in zip(script, changed):
        is_import = isinstance(after.statement, (ast.Import, ast.ImportFrom))
        names = names_in(after.statement) & variables
        if not is_import and (ast.dump(before.statement) != ast.dump(after.statement) or names & touched):
            touched |= names | {getattr(after.statement, "name", "")}
            kept.append(after)
        elif not after.is_question():
            kept.append(after)
    return kept if any(step.is_question() for step in kept) else []


def _variables(script: Sequence[Step]) -> set[str]:
    nodes = [node for step in script for node in nodes_of(step.statement)]
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return assigned | {node.name for node in nodes if isinstance(node, (ast.FunctionDef, ast.ClassDef))}


def _literals(root: ast.AST) -> Iterator[ast.Constant]:
    # A node comes before its parts, so these are known in time.
    fixed: set[ast.AST] = set()
    routes: set[ast.AST] = set()
    for node in nodes_of(root):
        if isinstance(node, ast.Constant):
            is_input = type(node.value) in (str, bytes, int, float) and node not in fixed
            text = str(node.value)
            is_place = PLACE.search(text.removeprefix("/") if node in routes else text)
            is_fixed = any(each.search(text) for each in (_RANGE, _STANDARD, _OPAQUE)) or text.endswith(".py")
            if is_input and not is_place and not is_fixed:
                yield node
        elif (
            isinstance(node, ast.Call) and callee(node) in _METHODS and _CLIENT.search(ast.unparse(node.func))
        ):
            routes.update([*node.args[:1], *(each.value for each in node.keywords if each.arg == "path")])
        elif isinstance(node, (ast.AsyncFunctionDef, ast.ClassDef)) and ast.get_docstring(node):
            fixed.update(nodes_of(node.body[0]))
        elif isinstance(node, ast.FormattedValue) and node.format_spec:
            fixed.update(nodes_of(node.format_spec))
        elif (
            isinstance(node, (ast.Assert, ast.Lambda))
            or callee(node) == "AssertionError"
            or _FIXED_NAMES.fullmatch(_name_given_by(node))
        ):
            fixed.update(nodes_of(node))
        elif isinstance(node, ast.Subscript) and _is_position_or_setting(getattr(node.slice, "value", None)):
            fixed.add(node.slice)


def _is_position_or_setting(key: object) -> bool:
    return isinstance(key, int) or (isinstance(key, str) and key.isupper())


def _name_given_by(node: ast.AST) -> str:
    """Of a keyword argument, or of the attribute that a statement sets."""
    target = node.targets[0] if isinstance(node, ast.Assign) else None
    return (node.arg if isinstance(node, ast.keyword) else getattr(target, "attr", None)) or ""


def _tokens(node: ast.Constant) -> list[str]:
    value = node.value
    text = value.decode("latin-1") if isinstance(value, bytes) else str(value)
    return _TOKEN.findall(_ASIDE.sub("", text))


def _without_texts(statement: ast.stmt) -> str:
    blank = clone(statement)
    for node in _literals(blank):
        node.value = ""
    return ast.unparse(blank)
