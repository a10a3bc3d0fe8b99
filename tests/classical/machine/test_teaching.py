"""A user's mistakes get messages in the user's terms."""

import re

import pytest

from classical import Rule, RuleError, Stepped, fits_forest
from classical.machine.listing import list_windows
from neuralds import train
from neuralds.programs.extraction import extract
from neuralds.programs.program import Program


def chain(step, sees="a.next b", compares="", **options):
    def workload(structure, random):
        for _ in range(3):
            structure.call("go", 0, 1)

    declared = {"slots": "next", "bits": "mark", "registers": "a b c", "workload": workload}
    rule = Rule("chain", operations={"go": (2, "node")}, **{**declared, **options})
    rule.phase(sees, compares=compares)(step)
    return rule


def phase_of(body):
    exec(f"def walk(s):\n    {body}", scope := {})
    return scope["walk"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("s.halt(s.a.next.next)", "reads a.next.next, which is outside its window"),
        ("s.halt(s.a.mark)", "reads a.mark, which is outside its window"),
        ("s.halt(s.a == s.c)", "compares c, which is outside its window"),
        ("s.c.next = None", "writes through c, which is outside its window"),
        ("s.halt(s.task == 'go')", "reads task, which is outside"),
        ("s.require(s.a); s.halt(s.a < s.b)", "key of a, which is not in `compares`"),
        ("s.a.nxt = None", "uses a.nxt, but nodes have only ('next', 'mark')"),
        ("s.d = s.a", "names 'd', but the registers are a, b, c"),
        ("s.goto('wlak')", "names 'wlak', but the phases are walk"),
        ("s.a.next = 3", "gives a.next 3, which is neither a node nor None"),
        ("s.a.next = s.a; s.b.next = None", "writes b.next twice in one step (phase walk: a=a, "),
        ("s.halt(True)", "go of chain answers a node, but phase walk halted with True"),
        ("s.halt(); s.goto('walk')", "goto or halt twice"),
        (
            "s.require(s.a.next); s.halt()",
            "broke one of its rule's `require`s (phase walk: a=a, a.",
        ),
        ("s.c = s.a", "go of chain did not halt within 928 steps; it was last in phase walk"),
    ],
)
def test_mistakes_in_a_rule(body, message):
    with pytest.raises(RuleError, match=re.escape(message)):
        train(chain(phase_of(body)))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("s.halt(s.task != 'og')", "names 'og', but the tasks are go"),
        ("s.a.mark = True; s.b.mark = False", "writes b.mark twice"),
    ],
)
def test_mistakes_that_would_pass_silently(body, message):
    with pytest.raises(RuleError, match=message):
        list_windows(chain(phase_of(body), "task a.mark b.mark"))


def test_an_invariant_that_a_traced_run_breaks():
    rule = chain(phase_of("s.a.next = s.a; s.halt()"), invariant=fits_forest(children="next"))
    with pytest.raises(RuleError, match=r"invariant rejects.*a=a, a.next=a"):
        train(rule)


def test_a_list_too_large_is_refused_with_its_size_and_without_listing():
    sees = " ".join(f"{register}{'.next' * 5}" for register in "abc")
    rule = chain(
        phase_of("raise AssertionError"), sees, compares=sees + " a b c a.next b.next c.next"
    )
    with pytest.raises(RuleError, match=r"about [\d,]{7,} windows.*250,000. Phase walk"):
        train(rule)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sees": "a.nxt"}, "phase walk names 'a.nxt'"),
        ({"sees": "a.mark.next"}, "at most one bit"),
        ({"compares": "a.mark"}, "only nodes have keys"),
        ({"registers": "a"}, "each with a register"),
        ({"registers": "a b a"}, "'a' appears twice"),
        ({"registers": "a b halt"}, "'halt' is reserved"),
        ({"loops": "mark"}, "not a slot"),
        ({"slots": ["next"]}, "in one string"),
        ({"sees": print}, r"write @rule.phase\(\)"),
        ({"invariant": lambda shape: None}, "leave no window"),
        ({"invariant": lambda shape: shape.registers["b"]}, "looked up 'b'"),
        ({"invariant": fits_forest(children="nxt")}, "looked up 'nxt'"),
        ({"workload": None}, "no workload"),
    ],
)
def test_mistakes_in_a_declaration(options, message):
    with pytest.raises(RuleError, match=message):
        train(chain(phase_of("s.halt()"), **options))


def test_a_users_names_cannot_collide_in_the_source():
    step = phase_of("s.heap.keys = s.heap_keys; s.heap, s.fuel = s.heap.keys, s.heap")
    rule = chain(step, "heap.keys heap_keys", slots="keys len", registers="heap heap_keys fuel")
    table = list_windows(rule)
    program = Program(rule.declaration, extract(rule.declaration, table))
    assert {window: program.edit(window) for window in table} == table


def test_calls_on_a_stepped_structure_are_checked():
    stepped = Stepped(chain(phase_of("s.halt(s.b)")), "xy")
    assert (stepped.call("go", None, "y"), stepped.call("go", "x", None)) == ("y", None)
    with pytest.raises(TypeError, match="takes 2 arguments"):
        stepped.call("go", "x")
    with pytest.raises(KeyError):
        stepped.call("go", "x", "z")
    with pytest.raises(NotImplementedError, match="no operation stop"):
        stepped.call("stop")
    with pytest.raises(ValueError, match="no keys"):
        stepped.set_key("x", 1)
