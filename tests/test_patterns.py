"""Every regular expression in the product takes time in proportion to its text.

Each pattern is run on texts that are made from its own loops. The page's patterns are run here too,
since a browser backtracks as Python does.
"""

import ast
import functools
import importlib
import os
import re
import signal
import time
from pathlib import Path
from re import _compiler, _parser

import pytest

import sparring

PACKAGE = Path(sparring.__file__).parent
FUNCTIONS = ("compile", "search", "match", "fullmatch", "findall", "finditer", "split", "sub")
LETTERS = ' \na1.x/:([-\\"'
ENDS = ("\0", "\n\0:(")  # that few patterns accept
SHORT, LONG = 1000, 16_000
# A linear pattern takes 16 times as long on the long text, and a quadratic one 256 times.
TOO_STEEP, QUICK_SECONDS, HUNG_SECONDS = 64, 0.001, 1
JS_LITERAL = re.compile(
    r"(?:[=>(,&|?:!] ?|return )/(?![/*])((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+)/([a-z]*)"
)


@functools.cache
def sources():
    found = (
        Path(folder, name)
        for folder, _, names in os.walk(PACKAGE, followlinks=True)
        for name in names
    )
    return {path: path.read_text() for path in sorted(found) if path.suffix in (".py", ".js")}


def python_patterns(path, text):
    """Each with its line, and the function that runs it at its slowest."""
    tree = ast.parse(text)
    names = {
        node.value: ast.unparse(node.targets[0])
        for node in tree.body
        if isinstance(node, ast.Assign)
    }
    for call in ast.walk(tree):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)):
            continue
        if ast.unparse(call.func.value) != "re" or (use := call.func.attr) not in FUNCTIONS:
            continue
        flags = {
            getattr(each, "attr", "") for each in ast.walk(call)
        } & re.RegexFlag.__members__.keys()
        scope = {"re": re, "names": ["a1", "pass"]}  # of moves, in games/stones.py
        if not isinstance(source := call.args[0], ast.Constant):
            module = ".".join(("sparring", *path.relative_to(PACKAGE).with_suffix("").parts))
            scope |= vars(importlib.import_module(module.removesuffix(".__init__")))
        uses = uses_of(names[call], text) if call in names else {use}
        for each in [source.body, source.orelse] if isinstance(source, ast.IfExp) else [source]:
            written = os.fsdecode(eval(ast.unparse(each), scope))
            pattern = re.compile(written, sum(re.RegexFlag[flag] for flag in flags))
            yield call.lineno, pattern, min(uses) if uses <= {"match", "fullmatch"} else "findall"


def uses_of(name, text):
    """The methods that are called on a compiled pattern, with an empty name for any other use."""
    own = re.findall(rf"\b{name}\b(?! = )\.?(\w*)", text)
    others = [] if name[0] == "_" else [each for each in sources().values() if name in each]
    return {*own, *re.findall(rf"\w\.{name}\b\.?(\w*)", "".join(others))}


def javascript_patterns(path, text):
    for found in JS_LITERAL.finditer(text):
        source = (
            found[1].replace(r"\p{L}\p{N}", r"\w").replace("[^[", r"[^\[").replace("*[]", r"*\[]")
        )
        flags = "".join(f"(?{flag})" for flag in found[2] if flag in "ims")
        yield text.count("\n", 0, found.start()) + 1, re.compile(flags + source), "findall"


def letters_for(node, state):
    """Those that one letter of a pattern accepts."""
    accepts = _compiler.compile(_parser.SubPattern(state, [node])).match
    named = [node] if node[0].name != "IN" else node[1]
    own = [
        chr(v if kind.name == "LITERAL" else v[0])
        for kind, v in named
        if kind.name in ("LITERAL", "RANGE")
    ]
    return [each for each in dict.fromkeys([*LETTERS, *own[:3]]) if accepts(each)]


def samples(nodes, state, before, loops):
    """Some short texts that fit. `loops` gets the way to each loop, and what it goes round on."""
    found = [""]
    for kind, value in nodes:
        here = before + found[0]
        if kind.name in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            parts = letters_for((kind, value), state)
        elif kind.name == "BRANCH":
            parts = [text for each in value[1] for text in samples(each, state, here, loops)]
        elif kind.name.endswith("REPEAT"):
            least, most, body = value
            rounds = samples(body, state, here, loops)
            loops |= {(here, each) for each in rounds if each and most == _parser.MAXREPEAT}
            parts = [each * least for each in rounds] if least else ["", *rounds[:1]]
        elif kind.name in ("SUBPATTERN", "ATOMIC_GROUP", "ASSERT", "ASSERT_NOT"):
            inner = value if kind.name == "ATOMIC_GROUP" else value[-1]
            parts = samples(inner, state, here, loops)
            parts = [""] if kind.name.startswith("ASSERT") else parts
        else:
            parts = [""]
        found = [found[0] + each for each in parts] + [each + parts[0] for each in found[1:]]
    return list(dict.fromkeys(found))


def hard_texts(pattern):
    """Each is a start, a part to repeat, and an end."""
    parsed, loops = _parser.parse(pattern.pattern, pattern.flags), set()
    samples(parsed, parsed.state, "", loops)
    forms = {form for way, part in loops for form in ((way, part), ("", way + part), ("", way))}
    return [(start, part, end) for start, part in sorted(forms) if part for end in ENDS]


def slow_text(pattern, use):
    """One on which the time grows faster than the length, if there is any."""
    run = getattr(pattern, use)

    def seconds(length):
        text = start + part * (length // len(part)) + end
        signal.setitimer(signal.ITIMER_VIRTUAL, HUNG_SECONDS)
        began = time.thread_time()  # which other processes do not add to
        run(text)
        return time.thread_time() - began

    def give_up(*_):
        raise TimeoutError

    handler = signal.signal(signal.SIGVTALRM, give_up)
    try:
        for start, part, end in hard_texts(pattern):
            if (middle := seconds(3 * SHORT)) < QUICK_SECONDS or middle < 5 * seconds(SHORT):
                continue
            if all(seconds(LONG) > TOO_STEEP * seconds(SHORT) for _ in range(3)):
                return start, part, end
    except TimeoutError:
        return start, part, end
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    return None


@pytest.mark.parametrize(
    ("pattern", "use"),
    [(r"\s*a?\s*b", "fullmatch"), (r"\[.*\]", "findall")],
)
def test_a_slow_pattern_is_found(pattern, use):
    assert slow_text(re.compile(pattern), use)


@pytest.mark.parametrize(
    ("suffix", "find"), [(".py", python_patterns), (".js", javascript_patterns)]
)
def test_every_pattern_takes_linear_time(suffix, find):
    patterns = [
        (f"{path.relative_to(PACKAGE)}:{line}", pattern, use)
        for path, text in sources().items()
        if path.suffix == suffix and (suffix == ".js" or "import re\n" in text)
        for line, pattern, use in find(path, text)
    ]
    assert len(patterns) > 5
    slow = {where: text for where, *used in patterns if (text := slow_text(*used))}
    assert not slow, "\n".join(f"{where} on {text}" for where, text in slow.items())
