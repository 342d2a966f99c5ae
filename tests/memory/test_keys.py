"""The vectors were reproduced from public ledgers, which their `source` column credits."""

import csv
import json
import random
import re
from pathlib import Path

import pytest

from ripwire_action.memory.keys import before, fnv1a, group_key, hash_content, hash_text, id_of, key_of


def vectors(name):
    with (Path(__file__).parent / "vectors" / f"{name}-vectors.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("vector", vectors("key"), ids=lambda vector: vector["key"])
def test_symbol_keys_equal_ripwires(vector):
    place = vector["path"], vector["scope"], vector["name"]
    assert (hash_text(id_of(*place)) if vector["scheme"] == "legacy" else key_of(*place)) == vector["key"]


@pytest.mark.parametrize("vector", vectors("clone"), ids=lambda vector: vector["key"])
def test_keys_of_copies_equal_ripwires_in_any_order(vector):
    members = json.loads(vector["member_ids_json"])
    assert group_key(members) == group_key(reversed(members)) == vector["key"]


@pytest.mark.parametrize("vector", vectors("cid"), ids=lambda vector: vector["case"])
def test_content_ids_equal_ripwires(vector):
    assert hash_content(vector["name"], json.loads(vector["span_json"]).encode()) == vector["cid"]


def test_a_content_id_drops_the_name_only_where_no_word_adjoins_it():
    rng = random.Random(1)
    for _ in range(2000):
        name, text = ("".join(rng.choices("a_=é(", k=rng.randint(1, most))) for most in (3, 12))
        unnamed = re.sub(rf"(?a)(?<!\w){re.escape(name)}(?!\w)", "\x01", text)
        assert hash_content(name, text.encode()) == hash_text(f"{unnamed}\n")


def test_hashing_can_be_undone():
    rng = random.Random(1)
    for _ in range(50):
        first, second = rng.randbytes(rng.randrange(20)), rng.randbytes(rng.randrange(20))
        assert before(second, fnv1a(first + second)) == fnv1a(first)
