import random

from ripwire_action.model.pull import ChangedFile
from ripwire_action.review.anchors import hunks, takes_comment
from tests.review.examples import PATCH, PATH


def test_a_range_must_lie_in_one_hunk():
    file = ChangedFile(PATH, None, PATCH)
    assert [line for line in range(100) if takes_comment(file, line)] == [41, 42, 43, 44, 45, 62, 63]
    assert takes_comment(file, 45, start_line=41)
    assert not takes_comment(file, 62, start_line=45)
    assert not takes_comment(None, 41)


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
