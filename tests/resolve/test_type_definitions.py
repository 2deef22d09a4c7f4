"""A type gets its members from the right definition, whichever unit and header has that."""

import re

import pytest

from support.probes import Run
from support.programs import Build
from support.programs import run as run_program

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


def instructions_of(program, function):
    listing = run_program("objdump", f"--disassemble={function}", "--no-show-raw-insn", program)
    return [int(address, 16) for address in re.findall(r"^ +(\w+):", listing, re.MULTILINE)]


@pytest.mark.parametrize("order", [["counts", "locks"], ["locks", "counts"]], ids=" ".join)
def test_structs_that_differ_only_in_a_pointer_are_told_apart(convert, tmp_path, order):
    file = "struct file { long uses; lock_t *lock; };"
    (tmp_path / "opaque.c").write_text(f"typedef void lock_t; {file} long counts(struct file *f) {{ return f->uses; }}")
    (tmp_path / "whole.c").write_text(f"""typedef struct {{ long owner, depth; }} lock_t; {file}
        long locks(struct file *f) {{ return f->lock->depth; }} int main(void) {{}}""")
    program = Build().compile(tmp_path / "opaque.c", tmp_path, tmp_path / "whole.c", "-fcf-protection=none")
    run = Run(program)
    run.functions["locks"] = instructions_of(program, "locks")[1], 0  # the first loads the pointer
    recording = run.play(*((name, dict(counts=0, locks=64 + 8)[name]) for name in order))
    assert set(convert(recording).accesses("object_type, member")) == {("file", "uses"), ("lock_t", "depth")}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_header_of_a_program_that_is_built_under_usr_is_the_users_own(convert, tmp_path, compiler):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/stats.h").write_text("struct stats { long hits, misses; };")
    (tmp_path / "app.c").write_text('#include "stats.h"\nlong get(struct stats *s) { return s->misses; } int main() {}')
    run_program(compiler, "-O2", "-g", "-Iinclude", f"-fdebug-prefix-map={tmp_path}=/usr/local/app", "-Wl,--build-id",
                "-fcf-protection=none", "app.c", "-o", "app", cwd=tmp_path)
    assert convert(Run(tmp_path / "app").play(("get", 8))).accesses("object_type, member") == [("stats", "misses")]
