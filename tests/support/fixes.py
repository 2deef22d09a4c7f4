"""Edit a program's source as the column `fix` says, going by that text alone."""

import re

NAMES = r"((?:`[\w.]+`(?:, | and )?)+)"


def without_prepared_fix(source):
    source = re.sub(r"#ifdef FIXED\n.*?(?:#else\n(.*?))?#endif\n", lambda found: found[1] or "", source, flags=re.S)
    return source.replace("APART volatile", "volatile")


def replace_once(pattern, replacement, source):
    edited, count = re.subn(pattern, replacement, source, count=1, flags=re.M)
    assert count, f"the source has no {pattern}"
    return edited


def align_declaration(source, name, keyword):
    declaration = rf"^( *)(?!return)([\w:<>() ]+[ *]{name}(?:\[\w+\])?(?: = \w+|\{{\w*\}})?;)"
    return replace_once(declaration, rf"\1{keyword} \2", source)


def wrap_rust_member(source, name, attribute):
    source = replace_once(rf"^( *{name}): (\w+),", r"\1: Wrapped<\2>,", source).replace(f".{name}.", f".{name}.0.")
    return f"{source}\n#[derive(Debug, Default)]\n{attribute}\nstruct Wrapped<T>(T);\n"


def apply_fix(source, fix):
    source = edited = without_prepared_fix(source)
    for keyword, name in re.findall(r"`struct (alignas\(\d+\)) (\w+)`", fix):
        edited = replace_once(rf"^(struct|class) {name}\b", rf"\1 {keyword} {name}", edited)
    for names, keyword in re.findall(rf"[Dd]eclare {NAMES}(?:, the first member of `\w+`,)? with `(\w+\(\d+\))`", fix):
        for name in re.findall(r"(\w+)`", names):
            edited = align_declaration(edited, name, keyword)
    for array, keyword in re.findall(r"the first member of the elements of `\w+\.(\w+)` with `(.+?)`", fix):
        edited = replace_once(rf"struct \{{([^{{}}]+\}} {array}\[)", rf"struct {{ {keyword} \1", edited)
    for name, attribute in re.findall(r"Declare `(\w+)` with `(#.+?)`", fix):
        edited = replace_once(rf"^struct {name}\b", rf"{attribute}\n\g<0>", edited)
    for name, attribute in re.findall(r"Wrap `(\w+)` in a struct with `(#.+?)`", fix):
        edited = wrap_rust_member(edited, name, attribute)
    for alignment in re.findall(r"`aligned_alloc\((\d+), size\)`", fix):
        edited = edited.replace(" malloc(", f" aligned_alloc({alignment}, ")
    if "An allocator of yours must honour" in fix:
        edited = re.sub(r"^.*new \(block \+ used\) T", r"used += -used % alignof(T);\n\g<0>", edited, flags=re.M)
    for keyword in re.findall(r"together in a struct of its own that is declared with `(.+?)`", fix):
        edited = replace_once(r"^.* (\w+) (\w+)\[(\w+)\]\[(THREADS)\];",
                              rf"struct {{ {keyword} \1 own[\3]; }} \2[\4];", edited)
        edited = replace_once(r"(\w+)\[(\w+)\]\[thread\]", r"\1[thread].own[\2]", edited)
    assert edited != source, f"nothing was understood of: {fix}"
    return edited
