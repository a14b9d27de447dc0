import pytest

from core.graph import FORMATS, read_graph
from tests.support import CASES, command

NAMES = CASES / "names.dagitty.txt"
KNOWLEDGE = "/knowledge\naddtemporal\n1 age sex\n2 pay\nforbiddirect\nage sex\nrequiredirect\nage pay\n"


def saved(tmp_path, text):
    (path := tmp_path / "in.txt").write_text(text)
    return path


def test_a_graph_is_described():
    assert command("convert", NAMES, "--json").json["latent"] == ["U"]
    out = command("convert", NAMES).out
    assert "4 variables and 4 directed edges" in out
    assert "latent_demand → outcome score" in out


def test_other_edges_are_listed_apart(tmp_path):
    result = command("convert", saved(tmp_path, "dag { a -> b -- c <-> d e }"), "--json").json
    assert result["nodes"] == list("abcde")
    assert (result["edges"], result["other_edges"]) == ([["a", "b"]], [["b", "c"], ["c", "d"]])


def test_its_json_output_is_itself_a_graph_file(tmp_path):
    source = saved(tmp_path, "dag { a -> b -- c <-> d e [latent] }")
    assert read_graph(command("convert", source, "--json").out.encode()).graph == read_graph(source).graph


def test_a_knowledge_file_gives_its_rules_also_through_json(tmp_path):
    source = saved(tmp_path, KNOWLEDGE)
    first = command("convert", source, tmp_path / "rules.json", "--json").json
    assert (first["required"], first["forbidden"]) == ([["age", "pay"]], [["age", "sex"]])
    assert first["tiers"] == [["age", "sex"], ["pay"]]
    assert command("convert", tmp_path / "rules.json", tmp_path / "back.knowledge.txt").code == 0
    assert read_graph(tmp_path / "back.knowledge.txt").rules == read_graph(source).rules


@pytest.mark.parametrize("entry", FORMATS, ids=lambda entry: entry.key)
def test_the_suffix_chooses_the_format(entry, tmp_path):
    out = tmp_path / f"out{entry.suffix}"
    assert f"Wrote {out}: {entry.label}" in command("convert", NAMES, out).out
    if entry.read and entry.key != "knowledge":
        assert (read_graph(out).format, read_graph(out).graph) == (entry.key, read_graph(NAMES).graph)


@pytest.mark.parametrize(
    ("text", "flags", "key"),
    [
        ("cause,effect\na,b", (), "tetrad"),
        ("dag { a -> b }", (), "dagitty"),
        (KNOWLEDGE, (), "knowledge"),
        ("cause,effect\na,b", ("--format", "dagitty"), "dagitty"),
    ],
)
def test_plain_txt_keeps_a_text_format_unless_told_otherwise(text, flags, key, tmp_path):
    assert command("convert", saved(tmp_path, text), tmp_path / "out.txt", *flags).code == 0
    assert read_graph(tmp_path / "out.txt").format == key


@pytest.mark.parametrize(
    ("text", "out", "said"),
    [
        ("dag { a -> b -> a }", "out.csv", "a → b → a"),
        ("dag { a -> b }", "out.pdf", "names no graph format"),
        ("dag { a -> b }", "nowhere/out.csv", "Cannot write"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(text, out, said, tmp_path):
    ran = command("convert", saved(tmp_path, text), tmp_path / out)
    assert (ran.code, ran.out, len(ran.err.splitlines())) == (2, "", 1)
    assert said in ran.err
    assert not (tmp_path / out).exists()
