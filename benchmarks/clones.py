"""A throw-away clone to measure in, and the rules that pick its changes."""

import subprocess
from collections import Counter
from functools import cached_property
from itertools import count
from pathlib import Path

from ripwire_action.languages import LANGUAGES, language_of

RECENT = 100
# By size. The middle one is first, for a peer that is too slow to be run on all.
PERCENTILES = (50, 30, 70, 10, 90)
WIDE_FILES = 300


class Checkout:
    def __init__(self, path):
        self.path = Path(path)

    def git(self, *args):
        identity = ("-c", "user.name=author", "-c", "user.email=author@example.com", "-c", "gc.auto=0")
        done = subprocess.run(["git", *identity, *args], cwd=self.path, check=True, stdout=subprocess.PIPE)
        return done.stdout.decode(errors="surrogateescape").strip()

    def check_out(self, sha):
        self.git("checkout", "--quiet", "--force", "--detach", sha)
        self.git("clean", "--quiet", "--force", "-dx")

    def commit(self, files=()):
        """Commits the working tree, with these pairs of a path and a text."""
        for path, text in files:
            (self.path / path).parent.mkdir(parents=True, exist_ok=True)
            (self.path / path).write_text(text)
        self.git("add", "--force", "--all")
        self.git("commit", "--quiet", "--no-verify", "--message", "Measure")
        return self.git("rev-parse", "HEAD")

    def merge_each(self, commits):
        """Commits each list of files on a branch, and merges that. This is for thousands."""
        branch, base = self.git("symbolic-ref", "HEAD"), self.git("rev-parse", "HEAD")
        command = ["git", "fast-import", "--quiet", "--date-format=now"]
        header = "committer author <author@example.com> now\ndata 0"
        marks = count(1)
        with subprocess.Popen(command, cwd=self.path, stdin=subprocess.PIPE, text=True) as git:
            for files in commits:
                edits = ""
                for (path, text), blob in zip(files, marks, strict=False):
                    git.stdin.write(f"blob\nmark :{blob}\ndata {len(text.encode())}\n{text}\n")
                    edits += f"M 100644 :{blob} {path}\n"
                topic, merge = f":{next(marks)}", f":{next(marks)}"
                for mark, merged in ((topic, ""), (merge, f"merge {topic}\n")):
                    git.stdin.write(f"commit {branch}\nmark {mark}\n{header}\nfrom {base}\n{merged}{edits}")
                base = merge
        # The importer stores a version whole if another file came before it.
        self.git("repack", "--quiet", "-adf")
        self.git("reset", "--quiet", "--hard")


class Clone(Checkout):
    def __init__(self, source, into):
        self.name = Path(source).resolve().name
        super().__init__(Path(into) / self.name)
        subprocess.run(["git", "clone", "--quiet", "--shared", source, self.path], check=True)
        self.tip = self.git("rev-parse", "HEAD")

    @cached_property
    def lines(self):
        """Of source, by language."""
        lines = Counter()
        for entry in self.git("grep", "--count", "-I", "", self.tip).splitlines():
            path, _, found = entry.rpartition(":")
            if language := language_of(path):
                lines[language.name] += int(found)
        return lines

    @property
    def language(self):
        return self.lines.most_common(1)[0][0]

    @cached_property
    def typical(self):
        """Of the last merges that change source, those at `PERCENTILES` by the source lines they change."""
        sizes = {}
        sources = (f"*{suffix}" for language in LANGUAGES.values() for suffix in language.extensions)
        options = ("--first-parent", "--numstat", "--format=%x00%H", f"-n{2 * RECENT}")
        log = self.git("log", *options, self.tip, "--", *sources)
        for entry in log.split("\0")[1:-1]:
            sha, *files = filter(None, entry.splitlines())
            counts = (line.split("\t") for line in files if language_of(line) and not line.startswith("-"))
            if size := sum(int(added) + int(deleted) for added, deleted, _ in counts):
                sizes[sha] = size
        ranked = sorted(list(sizes)[:RECENT], key=sizes.get)
        return [ranked[len(ranked) * percent // 100] for percent in PERCENTILES]

    @cached_property
    def wide(self):
        """The newest merge since which `WIDE_FILES` source files have changed, if there is one."""
        for sha in self.git("rev-list", "--first-parent", self.tip).split():
            changed = self.git("diff-tree", "-r", "--name-only", sha, self.tip).splitlines()
            if len(list(filter(language_of, changed))) >= WIDE_FILES:
                return sha
        return None
