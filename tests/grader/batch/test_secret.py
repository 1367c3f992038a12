import pytest

from noisepac_grader.batch.secret import ensure_secret, read_secret
from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.errors import BadInput


def test_a_secret_is_made_once_and_kept_private(tmp_path):
    file = tmp_path / "new" / "secret.txt"
    seeds = ensure_secret(file)
    assert seeds.is_secret and seeds == ensure_secret(file) == read_secret(file)
    assert seeds != ensure_secret(tmp_path / "other.txt")
    assert file.stat().st_mode & 0o777 == 0o600
    assert list(file.parent.iterdir()) == [file]


def test_format_1_opens_also_after_an_editor_saved_it(tmp_path):
    (tmp_path / "s").write_bytes(b"\xef\xbb\xbfnoisepac-secret 1 " + b"ab" * 32 + b"\r\n")
    assert read_secret(tmp_path / "s") == Seeds.secret(b"\xab" * 32)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "damaged"), ("noisepac-secret 1 abab", "damaged"), ("noisepac-secret 2 x", "newer")],
)
def test_an_unusable_secret_is_refused_and_left_alone(tmp_path, text, cause):
    (tmp_path / "s").write_text(text)
    with pytest.raises(BadInput, match=cause):
        ensure_secret(tmp_path / "s")
    assert (tmp_path / "s").read_text() == text
