import random

from ripwire_action.model.pull import ChangedFile
from ripwire_action.review.anchors import hunks
from tests.review.examples import PATCH, PATH


def test_only_the_lines_of_a_hunk_take_a_comment():
    assert [hunk.lines for hunk in hunks(ChangedFile(PATH, None, PATCH))] == [range(41, 46), range(62, 64)]
    assert hunks(ChangedFile(PATH, None, None)) == hunks(None) == ()


def test_the_lines_of_any_patch_that_git_writes_are_numbered_as_in_the_files(repo):
    chance = random.Random(1)
    odd = ["", "@@ -1 +1 @@", "+", "-", "\\ No newline at end of file", "a\fb", "c\rd", "e\u2028f", " "]
    old = {f"{n}.txt": [f"{chance.choice(odd)}{at}" for at in range(chance.randrange(40))] for n in range(20)}
    new = {
        name: [
            chance.choice(odd) + "!" if chance.random() < 0.1 else line
            for line in lines[chance.randrange(3) :]
        ]
        for name, lines in old.items()
    }
    repo.change(*({name: "\n".join(lines).encode() for name, lines in side.items()} for side in (old, new)))
    for name in old:
        found = hunks(ChangedFile(name, None, "@@" + repo.git("diff", "main", "--", name).partition("@@")[2]))
        added = {line for hunk in found for line in hunk.added}
        deleted = {line for hunk in found for line in hunk.deleted}
        kept = [line for at, line in enumerate(old[name], 1) if at not in deleted]
        assert kept == [line for at, line in enumerate(new[name], 1) if at not in added]
