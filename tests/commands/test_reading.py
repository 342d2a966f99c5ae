import random
import subprocess
import sys

import pytest

from ripwire_action.review.commands import Command, has_command, read_commands

ACK = [Command("ack", "a flat table")]


@pytest.mark.parametrize(
    "body",
    [
        "/ripwire ack a flat table",
        "/RipWire ACK a flat table",
        "\r\n\r\n  /ripwire   ack\ta flat table  \r\n",
        "\ufeff/ripwire\u00a0ack a flat table",
        "/ripwire ack: a flat table",
        "/ripwire ack a flat\r\ntable",
        "/ripwire ack\na flat table",
        "/ripwire ack a flat table\n\nThanks for looking!",
        "Agreed.\n/ripwire ack a flat table",
        "> Too complex?\n\n/ripwire ack a flat table",
        "- one\n- two\n/ripwire ack a flat table",
        "```\n/ripwire prune\n```\n/ripwire ack a flat table",
        "/ripwire ack a flat table\n-- \nThe author",
        "/ripwire ack a flat table\nSent from my phone",
        "/ripwire ack a flat table\nOn Mon, 4 Jan, the bot <bot@example.com>\nwrote:\n> /ripwire help",
        "On Monday, the bot wrote:\n> Reply to accept.\n\n/ripwire ack a flat table",
        "/ripwire ack a flat table\r\n________________________________\r\nFrom: bot\r\n\r\n/ripwire help",
        "/ripwire ack a flat table\n-----Original Message-----\n/ripwire help",
    ],
)
def test_a_command_is_read_however_it_was_typed_or_mailed(body):
    assert read_commands(body) == ACK


@pytest.mark.parametrize(
    "body",
    [
        "",
        "Try /ripwire ack here.",
        "`/ripwire ack why`",
        "/ripwireack why",
        "/ripwire-action ack why",
        "/ripwire/src/main.cpp",
        "> /ripwire ack why",
        "> They said\n/ripwire ack why",
        "    /ripwire ack why",
        "\t/ripwire ack why",
        "```\n/ripwire ack why\n```",
        "~~~sh\n/ripwire ack why",
        "````\n```\n/ripwire ack why\n````",
        "1. Type:\n   ```\n   /ripwire ack why\n   ```",
        "<!--\n\n/ripwire ack why\n-->",
        "<pre>\n\n/ripwire ack why\n</pre>",
        "<blockquote>\n/ripwire ack why\n</blockquote>",
    ],
)
def test_prose_quotes_and_code_hold_no_command(body):
    assert not has_command(body)


def test_each_command_of_a_comment_has_its_own_text():
    body = "/ripwire ack one\nand more\n/ripwire note two\n\n/ripwire"
    assert read_commands(body) == [Command("ack", "one and more"), Command("note", "two"), Command("", "")]


def test_a_line_of_the_reason_is_not_taken_for_mail():
    assert read_commands("/ripwire ack flat.\nOn Windows ask @maintainer") == [
        Command("ack", "flat. On Windows ask @maintainer")
    ]


def test_random_comments_give_one_line_commands_and_none_once_quoted_or_fenced():
    pieces = [
        "/ripwire",
        "/RIPWIRE ack ",
        "\n",
        "\n",
        "\r\n",
        "\r",
        " ",
        "    ",
        "\t",
        "```",
        "~~~",
        ">",
        "- ",
    ]
    pieces += ["<!--", "-->", "<pre>", "note", "x", ":", "\x00", "\x0c", "\u2028", "é", "On x wrote:", "-- "]
    chance = random.Random(3)
    found = 0
    for _ in range(1500):
        body = "".join(chance.choices(pieces, k=chance.randrange(20)))
        lines = body.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        commands = read_commands(body)
        found += len(commands)
        assert not any(end in command.text for command in commands for end in "\r\n"), body
        assert read_commands("\r\n".join(lines)) == commands, body
        assert not has_command("\n".join(f"> {line}" for line in lines)), body
        assert not has_command(f"{'`' * 70}\n{body}\n{'`' * 70}"), body
    assert found > 100


def test_telling_a_command_from_a_remark_loads_no_library():
    code = (
        "import sys; from ripwire_action.review.commands import has_command;"
        "assert has_command('/ripwire help') and not has_command('Looks good.\\nTry /ripwire later.');"
        "assert not {'markdown_it', 'jinja2', 'github', 'tree_sitter'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
