import pytest

from rtk_ledger.text.output import describe_output


@pytest.mark.parametrize(
    ("command", "shown", "plain"),
    [
        ("ls", "src/\nmy notes.md  1.2K\nlink -> a.py  4B", "src\nmy notes.md\nlink"),
        ("ls -a", ".git/\na.py  4B", ".\n..\n.git\na.py"),
        ("ls", ".git/\na.py  4B\n\n📊 1 files, 1 dirs", "a.py"),
        ("ls", "(empty)", ""),
    ],
)
def test_a_listing_is_compared_with_the_names_alone(command, shown, plain, tokenizer):
    listing = describe_output(shown, command, tokenizer).listing
    assert listing.rtk_bytes + listing.saved_bytes == len(plain)


@pytest.mark.parametrize("command", ["ls -l", "ls -R", "ls; ls -l src", "ls -a; ls src", "ls | wc"])
def test_other_listings_are_not(command, tokenizer):
    assert describe_output("a.py  4B", command, tokenizer).listing is None


def test_an_absurd_count_of_hidden_names_is_bounded(tokenizer):
    shown = "a  1B\n" + "[+999999 hidden: rtk recall abcdef]\n" * 800
    assert 0 < describe_output(shown, "ls", tokenizer).listing.saved_bytes < 100_000


@pytest.mark.parametrize(
    ("shown", "lines"),
    [
        ("30 matches in 2 files:\n\na:x\n  +29 more in a\nb:x", (30,)),
        ("30 matches in 1 files:\n\n1:x\n2-y\n--\n9-y\n  +86 more in a", (89,)),
        ("300 matches in 1F:\n\n[file] a (300):", (0,)),
        ("a file", ()),
    ],
)
def test_a_search_is_counted_with_its_context_lines(shown, lines, tokenizer):
    assert describe_output(shown, "grep x a", tokenizer).matches == lines


def test_bytes_are_utf8_and_special_tokens_are_text(tokenizer):
    output = describe_output("é <|endoftext|>", "echo", tokenizer)
    assert (output.bytes, output.estimated) == (16, False)
    assert output.tokens > 2


def test_a_run_that_makes_tiktoken_panic_is_counted(tokenizer):
    assert 0 < tokenizer.count(" " * 1_500_000) < 100_000
