import re

import pytest

from tests.scan.samples import SAMPLES

HELPER = "def _stale():\n    return 1\n"
CALLS = "from a import _stale\n\ndef run():\n    return _stale()\n"
NO_CALL = "def run():\n    return 2\n"
GATES = ["gating a.py::_stale"]


def test_removing_the_last_call_of_a_private_function_gates_in_every_language(findings):
    def files(keep):
        return {
            f"{name}/shop.{each.extension}": each.source(
                each.caller.replace("CALL", each.call if keep else ""), each.helper
            ).replace("stale", f"stale{name}")
            for name, each in SAMPLES.items()
        }

    found = {(each["path"], each["state"], each["now"]) for each in findings(files(True), files(False))}
    assert found == {(path, "gating", 0) for path in files(True)}


def test_a_function_in_an_untouched_file_is_blamed_on_the_deleted_line(repo, cli, found):
    assert found({"a.py": HELPER, "b.py": CALLS}, {"b.py": NO_CALL}) == GATES
    assert "return _stale()" in cli("check").out


def test_deleting_the_file_of_its_last_caller_gates(found):
    assert found({"a.py": HELPER, "b.py": CALLS}, {"b.py": None}) == GATES


def test_a_function_that_was_dead_already_is_not_blamed_on_the_change(found):
    base = {"a.py": HELPER, "b.py": "def run():\n    _stale = 1\n    return _stale\n# _stale\n"}
    assert found(base, {"a.py": HELPER.replace("()", "(x)"), "b.py": NO_CALL}) == []


def test_deleting_a_namesake_and_its_caller_blames_nothing(found):
    assert found({"a.py": HELPER, "b.py": HELPER + "_stale()\n"}, {"b.py": "x = 1\n"}) == []


def test_a_public_function_that_loses_its_last_reference_is_advisory(found):
    base = {"a.py": HELPER.replace("_stale", "stale"), "b.py": CALLS.replace("_stale", "stale")}
    assert found(base, {"b.py": NO_CALL}) == ["advisory a.py::stale"]


def test_a_new_function_is_advisory_unless_it_is_public_or_used(findings):
    head = {"a.py": HELPER + "def offered():\n    return _used()\ndef _used():\n    return 1\n"}
    assert [(f["symbol"], f["state"], f["origin"]) for f in findings({"z.py": ""}, head)] == [
        ("_stale", "advisory", "new-symbol")
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("c.py", "import a\nHANDLERS = {'x': a._stale}\n"),
        ("c.py", "import a\ngetattr(a, '_stale')()\n"),
        ("c.py", 'def f():\n    """\n    >>> _stale()\n    """\n'),
        ("c.py", "import a\na._stale()\n".encode("utf-16")),
        ("tests/test_a.py", CALLS),
        ("history.html", "{{ shop._stale() }}"),
        ("page.html", "{{ shop._stale() }}"),
        ("setup.cfg", "[options.entry_points]\nshop = a:_stale\n"),
        ("bridge.c", 'void f() { call("_stale"); }'),
    ],
)
def test_any_other_reference_keeps_it_alive(found, path, text):
    assert found({"a.py": HELPER + "_stale()\n", path: text}, {"a.py": HELPER}) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("c.py", "# _stale does it\nx = 1  # as _stale\n"),
        ("c.py", '"""See _stale."""\n'),
        ("c.py", "x._stale_too = my_stale\n"),
        ("c.py", HELPER + "_stale()\n"),
        ("README.md", "`_stale` does it."),
        ("lint-baseline.json", '["_stale"]'),
        (".ripwire_notes", "# _stale\n"),
    ],
)
def test_a_remark_or_a_namesake_keeps_nothing_alive(found, path, text):
    assert found({"a.py": HELPER + "_stale()\n", path: text}, {"a.py": HELPER}) == GATES


def test_a_function_does_not_keep_itself_alive(found):
    recursive = "def _stale(n):\n    return n and _stale(n - 1)\n"
    assert found({"a.py": recursive, "b.py": CALLS}, {"b.py": NO_CALL}) == GATES


@pytest.mark.parametrize(("decorator", "expected"), [("@app.route('/')", []), ("@functools.cache", GATES)])
def test_a_decorator_may_hand_it_to_a_framework(found, decorator, expected):
    assert found({"a.py": f"{decorator}\n{HELPER}", "b.py": CALLS}, {"b.py": NO_CALL}) == expected


@pytest.mark.parametrize(
    ("prefix", "expected"), [("_print_", []), ("_show_", ["gating a.py::Tex._print_sum"])]
)
def test_a_base_class_may_compute_its_name(found, prefix, expected):
    base = f"class Printer:\n    def show(self, kind):\n        return getattr(self, '{prefix}' + kind)()\n"
    method = "class Tex(Printer):\n    def _print_sum(self):\n        return 1\n"
    assert found({"base.py": base, "a.py": method + "Tex()._print_sum()\n"}, {"a.py": method}) == expected


@pytest.mark.parametrize(
    ("other", "expected"), [("shop/c.go", []), ("till/c.go", ["gating shop/a.go::stale"])]
)
def test_an_unexported_go_name_is_looked_for_in_its_package(found, other, expected):
    calls = "package p\nfunc Run() {\n\tstale()\n}\n"
    base = {"shop/a.go": "package p\n// stale is old.\nfunc stale() {}\n", "shop/b.go": calls, other: calls}
    assert found(base, {"shop/b.go": "package p\nfunc Run() {}\n"}) == expected


@pytest.mark.parametrize(("other", "expected"), [("Shop", []), ("Till", ["gating Shop.cs::Shop.Stale"])])
def test_a_sealed_method_is_reached_only_from_its_own_type(found, other, expected):
    shop = "partial class Shop {\nprivate void Stale() {}\npublic void Run() {\nCALL\n}\n}\n"
    base = {
        "Shop.cs": shop.replace("CALL", "Stale();"),
        "Rest.cs": f"partial class {other} {{ Action a = Stale; }}",
    }
    assert found(base, {"Shop.cs": shop.replace("CALL", "")}) == expected


# Each is a new file, with what makes its function a hook between « and ».
HOOKS = {
    "base.py": "class A«(Library)»:\n    def _generate(self):\n        return 1\n",
    "dunder.py": "class A:\n    def _missing«_»(self):\n        return 1\n",
    "computed.py": "def _on_start():\n    return 1\n«globals()[f'_on_{event}']()»\n",
    "stream.js": "export class A {\n  _transform«() {}//»ed() {}\n}\n",
    "object.js": "export const x = 1\n«use({ //»function\n mounted() { return 1 }\n«})»\n",
    "init.go": "package p\nfunc init«() {}//»ial() {}\n",
    "cgo.go": "package p\n«//export callback»\nfunc callback() {}\n",
    "trait.rs": "impl «Drop for» A {\n    fn drop(&mut self) {}\n}\n",
    "allowed.rs": "«#[allow(dead_code)]»\n#[inline]\nfn spare() {}\n",
    "unit.rs": "«#[test]»\nfn adds() {}\n",
    "Bean.java": "class Bean {\n  «@PostConstruct»\n  private void warm() {}\n}\n",
    "Order.java": "class Order {\n  int «get»Total() { return 1; }\n}\n",
    "Rows.cs": "class Rows {\n  void «IList.»Clear() {}\n}\n",
    "widget.cpp": "class Widget «: public Base» {\n private:\n  void paint() {}\n};\n",
    "Task.java": "class Task {\n  «@Override»\n  void tick() {}\n}\n",
    "macro.cpp": "«Benchmark(suite, name) {}//»static void timed() {}\n",
    "early.c": "«__attribute__((constructor))» static void early(void) {}\n",
    "View.swift": "class View {\n  «@objc» private func tapped() {}\n}\n",
    "Money.kt": "private «operator» fun Money.plus(other: Money): Money { return other }\n",
}


def test_what_a_language_or_a_framework_calls_is_not_dead(found):
    assert (
        found({"z.py": ""}, {path: text.replace("«", "").replace("»", "") for path, text in HOOKS.items()})
        == []
    )


def test_the_same_functions_are_dead_without_what_made_them_hooks(findings):
    plain = {path: re.sub("«.*?»", "", text) for path, text in HOOKS.items()}
    assert {each["path"] for each in findings({"z.py": ""}, plain)} == HOOKS.keys()


def test_overloads_stand_or_fall_together(found):
    overloads = "@overload\ndef _stale(x: int): ...\n@overload\ndef _stale(x: str): ...\n" + HELPER
    assert found({"a.py": HELPER, "b.py": CALLS}, {"a.py": overloads}) == []


def test_an_accepted_dead_function_is_stale_once_it_is_used(repo, cli, check, findings):
    [finding] = findings({"a.py": HELPER, "b.py": CALLS}, {"b.py": NO_CALL})
    assert cli("ack", finding["id"], "--reason", "A plugin calls _stale.").code == 0
    assert [each["state"] for each in check()["findings"]] == ["proposed"]
    assert cli("acks", "--format", "json").json["stale"] == []
    repo.write({"b.py": CALLS})
    assert [row["why"] for row in cli("acks", "--format", "json").json["stale"]] == ["finding-gone"]


@pytest.mark.parametrize(
    ("caller", "expected"), [("src/b.rs", []), ("src/a/b.rs", ["gating src/a.rs::A.exact"])]
)
def test_a_deleted_line_that_could_not_see_the_function_is_not_blamed(found, caller, expected):
    base = {
        "src/a.rs": "impl A {\n    fn exact(&self) {}\n}\n",
        caller: "pub fn run(x: X) {\n    x.exact();\n}\n",
    }
    assert found(base, {caller: None}) == expected


@pytest.mark.parametrize(("folder", "count"), [("examples", 0), ("shop", 1)])
def test_an_example_may_show_a_function_that_nothing_calls(found, folder, count):
    assert len(found({"a.py": NO_CALL}, {f"{folder}/b.py": HELPER})) == count


@pytest.mark.parametrize(
    ("path", "text", "count"), [("b.md", "It _should_ work.", 1), ("b.py", "p = '_should_'", 0)]
)
def test_only_code_can_build_a_method_name_from_its_prefix(found, path, text, count):
    source = "class A:\n    def _should_go(self):\n        return 1\n    def run(self):\n        return "
    base = {"a.py": source + "self._should_go()\n", path: text}
    assert len(found(base, {"a.py": source + "2\n"})) == count


IN_A_CLASS = "class A {{\nprivate int load(int n) {{ return n; }}\n{} int load() {{ return {}; }}\n{}\n}}\n"
OVERLOADS = {
    "A.java": IN_A_CLASS,
    "A.cs": IN_A_CLASS,
    "a.kt": "private fun A.load(): Int = 1\n{} fun B.load(): Int = {}\n{}\n",
}


@pytest.mark.parametrize("path", OVERLOADS)
@pytest.mark.parametrize(
    ("visibility", "value", "is_dead"),
    [("public", "load(1)", False), ("public", "0", True), ("private", "load(1)", True)],
)
def test_an_overload_that_others_can_call_keeps_a_private_one_alive(found, path, visibility, value, is_dead):
    caller = "val size = load(2)" if path.endswith("kt") else "int size = load(2);"
    base, head = ({path: OVERLOADS[path].format(visibility, value, last)} for last in (caller, ""))
    assert any(each.startswith("gating") for each in found(base, head)) == is_dead


@pytest.mark.parametrize(
    ("suffix", "left", "is_dead"),
    [("php", "LoadAll(1)", False), ("php", "loadAny(1)", True), ("java", "LoadAll(1)", True)],
)
def test_only_php_calls_a_function_in_any_letter_case(found, suffix, left, is_dead):
    frame = {
        "php": "<?php class A {\nprivate function loadAll() {}\nfunction f() {\nself::%s;\nself::%s; }}\n",
        "java": "class A {\nprivate void loadAll(int n) {}\nvoid run() {\n%s;\n%s;\n}\n}\n",
    }[suffix]
    base, head = ({f"A.{suffix}": frame % (left, call)} for call in ("loadAll(2)", "other()"))
    assert found(base, head) == [f"gating A.{suffix}::A.loadAll"] * is_dead
