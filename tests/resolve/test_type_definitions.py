"""A class that one unit only declares gets its members from the unit that defines it."""

import pytest

from support.probes import Run
from support.programs import Build

pytestmark = pytest.mark.slow

# Compilers describe a class with virtual functions only where the first of those is defined.
HEADER = """
namespace app { struct Node { virtual void key(); long count; }; struct Tree { struct Leaf; }; }
struct app::Tree::Leaf { virtual void key(); long skipped, weight; };
namespace other { struct Node { virtual void key(); long before, total; }; }
struct Node { virtual void key(); long first; };
"""
USES = """
extern "C" long of_app(app::Node *node) { return node->count; }
extern "C" long of_leaf(app::Tree::Leaf *leaf) { return leaf->weight; }
extern "C" long of_other(other::Node *node) { return node->total; }
extern "C" long of_global(Node *node) { return node->first; }
int main() {}
"""
DEFINITIONS = "void app::Node::key() {} void app::Tree::Leaf::key() {} void other::Node::key() {} void Node::key() {}"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_classes_of_one_name_are_told_apart_by_their_scopes(convert, tmp_path, compiler):
    (tmp_path / "uses.cpp").write_text(HEADER + USES)
    (tmp_path / "definitions.cpp").write_text(HEADER + DEFINITIONS)
    run = Run(Build(compiler).compile(tmp_path / "uses.cpp", tmp_path, tmp_path / "definitions.cpp",
                                      "-fcf-protection=none"))
    recording = run.play(("of_app", 8), ("of_leaf", 64 + 16), ("of_other", 128 + 16), ("of_global", 192 + 8))
    assert convert(recording).accesses("object_type, object_offset, member") == [
        ("app::Node", 8, "count"), ("app::Tree::Leaf", 16, "weight"), ("other::Node", 16, "total"),
        ("Node", 8, "first")]
