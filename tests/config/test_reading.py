import pytest

from identity_effects.config.reading import Document
from identity_effects.errors import InputError


def read(tmp_path, text):
    (tmp_path / "study.yaml").write_text(text)
    document = Document()
    document.add_file(tmp_path / "study.yaml")
    return document.tree


@pytest.mark.parametrize("form", ["{{<<: [{}]}}", "[{}]"])
def test_nested_aliases_are_counted_before_they_are_expanded(tmp_path, form):
    def nested(depth):
        uses = (form.format(", ".join([f"*a{n}"] * 9)) for n in range(depth))
        return "a0: &a0 {x: 1}\n" + "".join(f"a{n}: &a{n} {use}\n" for n, use in enumerate(uses, 1))

    assert read(tmp_path, nested(2))["a2"] in ({"x": "1"}, [[{"x": "1"}] * 9] * 9)
    with pytest.raises(InputError, match="more than 200,000 values, with its aliases"):
        read(tmp_path, nested(11))
