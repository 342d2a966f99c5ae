"""One function of real logic in each language, as `NAME`, with its variables `total` and `item`."""

from textwrap import dedent
from typing import NamedTuple


class Sample(NamedTuple):
    extension: str
    # A file, around `FUNCTIONS`.
    file: str
    function: str
    # A private function `stale`, and a public one that runs `CALL`.
    helper: str
    caller: str
    call: str = "stale();"

    def source(self, *functions):
        return self.file.replace("FUNCTIONS", "\n".join(functions)) + "\n"

    def named(self, name):
        return dedent(self.function).strip().replace("NAME", name)


_LOGIC = """
    if (item.weight > limit && item.isFragile()) {
        total += item.price * 2 + surcharge(item.weight, "it's {fragile");
    } else if (item.weight < 0) {
        report(item.label, "// negative");
    }
    total -= discount(item.price, limit) / 100;
"""


def _braces(head, loop, tail="return total;", logic=_LOGIC):
    return f"{head}\n{loop} {{{logic}}}\n{tail}\n}}"


_JAVASCRIPT = Sample(
    "js",
    "FUNCTIONS",
    _braces("export function NAME(items, limit) {\nlet total = 0;", "for (const item of items)"),
    "function stale() { return 1; }",
    "export function run() {\nCALL\nreturn 2;\n}",
)
_JAVA = Sample(
    "java",
    "public class Shop {\nFUNCTIONS\n}",
    _braces("public int NAME(Item[] items, int limit) {\nint total = 0;", "for (Item item : items)"),
    "private int stale() { return 1; }",
    "public int run() {\nCALL\nreturn 2;\n}",
)
_C = Sample(
    "c",
    "FUNCTIONS",
    _braces("int NAME(Item item, int limit) {\nint total = 0;", "while (advance(&item))"),
    "static int stale(void) { return 1; }",
    "int run(void) {\nCALL\nreturn 2;\n}",
)
SAMPLES = {
    "python": Sample(
        "py",
        "FUNCTIONS",
        """
        def NAME(items, limit):
            total = 0
            for item in items:
                if item.weight > limit and item.is_fragile():
                    total += item.price * 2 + surcharge(item.weight, "it's (fragile")
                elif item.weight < 0:
                    report(item.label, "# negative")
                total -= discount(item.price, limit) / 100
            return total
        """,
        "def _stale():\n    return 1",
        "def run():\n    CALL\n    return 2",
        "_stale()",
    ),
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT._replace(extension="ts"),
    "tsx": _JAVASCRIPT._replace(extension="tsx"),
    "go": Sample(
        "go",
        "package shop\n\nFUNCTIONS",
        _braces("func NAME(items []Item, limit int) int {\ntotal := 0", "for _, item := range items"),
        "func stale() int { return 1 }",
        "func Run() int {\nCALL\nreturn 2\n}",
    ),
    "rust": Sample(
        "rs",
        "FUNCTIONS",
        _braces(
            "pub fn NAME<'a>(items: &'a [Item], limit: i32) -> i32 {\nlet mut total = 0;", "for item in items"
        ),
        "fn stale() -> i32 { 1 }",
        "pub fn run() -> i32 {\nCALL\n2\n}",
    ),
    "java": _JAVA,
    "kotlin": Sample(
        "kt",
        "FUNCTIONS",
        _braces("fun NAME(items: List<Item>, limit: Int): Int {\nvar total = 0", "for (item in items)"),
        "private fun stale(): Int { return 1 }",
        "fun run(): Int {\nCALL\nreturn 2\n}",
    ),
    "c": _C,
    "cpp": _C._replace(extension="cpp"),
    "csharp": _JAVA._replace(
        extension="cs", function=_JAVA.function.replace("for (Item item :", "foreach (Item item in")
    ),
    "ruby": Sample(
        "rb",
        "class Shop\nFUNCTIONS\nend",
        """
        def NAME(items, limit)
          total = 0
          items.each do |item|
            if item.weight > limit && item.fragile?
              total += item.price * 2 + surcharge(item.weight, "it's (fragile")
            elsif item.weight < 0
              report(item.label, "# negative")
            end
            total -= discount(item.price, limit) / 100
          end
          total
        end
        """,
        "private\n\ndef stale\n  1\nend",
        "def run\n  CALL\n  2\nend",
        "stale",
    ),
    "php": Sample(
        "php",
        "<?php\nclass Shop {\nFUNCTIONS\n}",
        _braces(
            "public function NAME($items, $limit) {\n$total = 0;",
            "foreach ($items as $item)",
            "return $total;",
            _LOGIC.replace("item.", "$item->").replace("total", "$total").replace("limit", "$limit"),
        ),
        "private function stale() { return 1; }",
        "public function run() {\nCALL\nreturn 2;\n}",
        "$this->stale();",
    ),
    "swift": Sample(
        "swift",
        "FUNCTIONS",
        _braces("public func NAME(items: [Item], limit: Int) -> Int {\nvar total = 0", "for item in items"),
        "private func stale() -> Int { return 1 }",
        "public func run() -> Int {\nCALL\nreturn 2\n}",
    ),
    "bash": Sample(
        "sh",
        "FUNCTIONS",
        """
        NAME() {
          local total=0
          for item in $(find "$1" -type f | sort); do
            if [ -s "$item" ] && grep -q fragile $item; then
              total=$((total + 2 * $(wc -l < $item)))
            elif [ ! -r "$item" ]; then
              report "negative" $item >&2
            fi
          done
          echo $total
        }
        """,
        "_stale() {\n  echo 1\n}",
        "run() {\n  CALL\n  echo 2\n}",
        "_stale",
    ),
}
