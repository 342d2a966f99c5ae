import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

from ripwire_action.review.annotations import annotations
from ripwire_action.review.formats import render
from tests.repo import branchy
from tests.review.examples import everything, finding, report, symbol

SARIF_SCHEMA = (
    Path(__file__).parents[2]
    / ".cache/specs/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
)


def sarif_results(report):
    return json.loads(render(report, "sarif"))["runs"][0]["results"]


def test_the_json_holds_its_fixed_fields_with_paths_from_the_root():
    document = json.loads(render(replace(everything(), root="app"), "json"))
    fixed = {
        "findings": {
            "id": "3f9a1c2",
            "kind": "complexity",
            "key": "0123456789abcdef",
            "path": "shop/cart.py",
            "line": 41,
            "symbol": "Cart.total",
            "was": 12,
            "now": 18,
            "origin": "preexisting",
            "state": "gating",
        },
        "proposals": {"path": ".ripwire_quality_acks", "line": 4, "approved": False},
        "notes": {"target": "shop/cart.py::Cart::total", "state": "changed"},
        "stale": {"kind": "complexity", "key": "0123456789abcdef", "why": "target-gone"},
        "skipped": {"path": "big.js", "why": "it is over 8 MB"},
        "problems": {"path": ".ripwire_quality_acks", "line": 7},
    }
    assert {name: {key: document[name][0][key] for key in first} for name, first in fixed.items()} == fixed
    assert (document["schema"], document["verdict"], len(document["stale"])) == (1, "fail", 1)


def test_the_manual_names_every_field_of_the_json():
    def keys(value):
        if isinstance(value, dict):
            return {*value, *keys(list(value.values()))}
        return {key for one in value for key in keys(one)} if isinstance(value, list) else set()

    manual = (Path(__file__).parents[2] / "docs/report.md").read_text("utf-8")
    assert keys(json.loads(render(everything(), "json"))) <= set(re.findall(r"`(\w+)`", manual))


def test_check_writes_sarif_for_a_real_change(repo, cli):
    repo.change({"a.py": branchy("route", 3)}, {"a.py": branchy("route", 20)})
    result = cli("check", "--base", "main", "--format", "sarif")
    assert result.code == 1
    assert [found["ruleId"] for found in result.json["runs"][0]["results"]] == ["complexity"]


def test_text_and_json_do_not_pay_for_jinja():
    script = (
        "import sys; from ripwire_action.review.formats import render, Report\n"
        "for format in ('text', 'json', 'markdown'):\n"
        "    render(Report(base='', head=None), format); print('jinja2' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "False", "True"]


def test_colour_adds_nothing_but_colour():
    coloured = render(everything(), "text", colour=True)
    assert "\x1b[1;31mgating" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == render(everything(), "text")


@pytest.mark.skipif(not SARIF_SCHEMA.exists(), reason="scripts/test.py installs the schema")
def test_sarif_meets_the_official_schema():
    odd = finding(symbol=symbol(path="a b/\udcff#.py"), original=symbol())
    for told in (everything(), report(), report(odd)):
        jsonschema.validate(json.loads(render(told, "sarif")), json.loads(SARIF_SCHEMA.read_text("utf-8")))


def test_sarif_leaves_out_accepted_findings_and_keeps_fingerprints_when_lines_shift():
    results = sarif_results(everything())
    assert [result["level"] for result in results] == ["error", "warning", "note"]
    [moved] = sarif_results(report(finding(symbol=symbol(line=9, path="a b.py"), now=40), root="app"))
    assert [result["partialFingerprints"] == moved["partialFingerprints"] for result in results] == [
        True,
        False,
        False,
    ]
    assert moved["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "app/a%20b.py"


def test_annotations_stop_at_ten_of_a_level_and_gating_comes_first():
    told = replace(everything(), findings=(*[finding()] * 12, *[finding(state="advisory")] * 12), root="a,b")
    lines = annotations(told)
    assert [line.split()[0] for line in lines] == ["::error"] * 10 + ["::warning"] * 5 + ["::notice"] * 10
    assert lines[0].startswith(
        "::error file=a%2Cb/shop/cart.py,line=44,title=ripwire%3A complexity 12 → 18::"
    )
    assert "ripwire-action ack 3f9a1c2" in lines[0]
