import pytest

from tests.languages.sources import functions, metrics, read

GATES, NARROW, EXPLAINED = [(True, False)], [(False, False)], [(True, True)]


def python(handler):
    return "a.py", f"def f():\n try: x()\n {handler}"


def script(body):
    return "a.js", f"function f() {{\n{body}\n}}"


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (python("except: pass"), GATES),
        (python("except (KeyError, Exception) as error: ..."), GATES),
        (python("except KeyError: pass"), NARROW),
        (python("except HTTPException: pass"), NARROW),
        (python("except Exception: pass  # the cache is optional"), EXPLAINED),
        (python("# The cache is optional.\n except Exception: pass"), EXPLAINED),
        (python("except Exception:  # noqa: BLE001\n  pass"), GATES),
        (python("except Exception: raise"), []),
        (python("except Exception: return None"), []),
        (python("except Exception: log.warning('failed')"), GATES),
        (python("except KeyError: log.warning('failed')"), []),
        (python("except Exception: log.exception('failed')"), []),
        (python("except Exception: log.error('failed', exc_info=True)"), []),
        (python("except Exception as error: print(f'{error}')"), []),
        (script("try { x() } catch {}"), GATES),
        (script("try { x() } catch { /* it may be gone */ }"), EXPLAINED),
        (script("try { x() // why x\n} catch {}"), GATES),
        (script("try { x() } catch { y() }"), []),
        (script("p.catch(() => {})"), GATES),
        (script("p.then(x, function () {})"), GATES),
        (script("p.then(() => {})"), []),
        (script("p.catch(() => null)"), []),
        (("a.go", "package p\nfunc f() { if err != nil {} }\n"), GATES),
        (("a.go", "package p\nfunc f() { if err != nil {} else { x() } }\n"), []),
        (("a.rs", "fn f() { match a { Ok(_) => {}, Err(_) => () } }"), GATES),
        (("a.rs", "fn f() { match a { Err(Gone) => {}, Err(e) => x(e) } }"), NARROW),
        (("a.java", "class K { void f() { try {} catch (Throwable e) {} } }"), GATES),
        (("a.java", "class K { void f() { try {} catch (IOException e) {} } }"), NARROW),
        (("a.java", "class K { void f() { try {} catch (Exception ignored) {} } }"), EXPLAINED),
        (("a.kt", "fun f() {\n try { x() } catch (e: Exception) { }\n}"), GATES),
        (("a.cc", "void f() { try {} catch (...) {} }"), GATES),
        (("a.cs", "class K { void F() { try {} catch {} } }"), GATES),
        (("a.cs", "class K { void F() { try {} catch (Exception) when (a) {} } }"), NARROW),
        (("a.rb", "def f\n x\nrescue => e\nend"), GATES),
        (("a.rb", "def f\n x\nrescue\n # it may be gone\nend"), EXPLAINED),
        (("a.rb", "def f\n x\nrescue KeyError\n nil\nend"), NARROW),
        (("a.rb", "def f\n x rescue nil\nend"), GATES),
        (("a.php", "<?php function f() { try {} catch (\\Throwable $e) {} }"), GATES),
        (("a.swift", "func f() { do { try x() } catch { } }"), GATES),
        (("a.swift", "func f() { do { try x() } catch { y() } }"), []),
    ],
)
def test_a_handler_that_swallows_an_error_is_a_mask(case, expected):
    assert [(mask.broad, mask.explained) for mask in metrics(*case).masks] == expected


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (script("// TODO: round it"), ["TODO with no issue"]),
        (script("/*\n * FIXME\n */"), ["FIXME with no issue"]),
        (script("// TODO(#12): round it\n// TODO SHOP-7\n// FIXME https://example.com/1"), []),
        (script("// Lists each TODO.\nx('// TODO')"), []),
        (script("throw new Error('Not implemented')"), ["stub"]),
        (script("throw new Error('Not implemented: override it')"), []),
        (script("// throw new Error('not implemented')"), []),
        (("a.rs", "fn f() { todo!() }"), ["stub"]),
        (("a.rs", 'fn f() { x("todo!()") }'), []),
        (("a.kt", "fun f(): Int = TODO()"), ["stub"]),
        (("a.go", "package p\nfunc f() { x(context.TODO()) }\n"), []),
        (("a.cs", "class K { void F() { throw new NotImplementedException(); } }"), ["stub"]),
        (("a.py", "def f():\n 'Why.'\n raise NotImplementedError"), ["stub"]),
        (("a.py", "class K:\n def f(self): raise NotImplementedError"), []),
        (("a.py", "def f():\n if a: raise NotImplementedError"), []),
    ],
)
def test_stubs_and_untracked_todos_are_placeholders(case, expected):
    assert [cost.why for cost in metrics(*case).placeholders] == expected


def test_a_site_belongs_to_its_innermost_function_alone():
    file = read(*script("function g() {\n// TODO\ntry {} catch (e) {}\n}"))
    found = [file.metrics(each) for each in functions(file)]
    assert [(len(each.masks), len(each.placeholders)) for each in found] == [(0, 0), (1, 1)]
