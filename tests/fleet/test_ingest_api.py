"""What a script may post, and what it is told when it may not."""

import gzip
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from rtk_ledger.fleet.wire import MAX_BODY_BYTES, MAX_INFLATED_BYTES
from rtk_ledger.queries.entries import entry_page
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import total
from rtk_ledger.records import DAY
from tests.fleet.helpers import ENCODING, NOON, figures_of, request, rows_of

ENTRY = {
    "time_us": NOON,
    "agent": "cron",
    "command": "git status -sb",
    "outcome": "rewritten",
    "evidence": "measured",
    "before_bytes": 400,
    "after_bytes": 100,
    "before_tokens": 100,
    "after_tokens": 25,
}
USAGE = {"time_us": NOON, "agent": "cron"}


def batch(*entries, **day):
    return {"days": [{"day": "2026-10-01", "entries": [ENTRY | each for each in entries]} | day]}


MALFORMED = [
    (b"", "truncated"),
    (b"{]", "malformed"),
    (b'{"encoding": "\xff"}', "Malformed"),
    (b"[" * 100_000, "Expected `object`"),
    ({}, "missing required field `days`"),
    (batch({"outcome": "fine"}), "entries[0].outcome"),
    (batch({"evidence": "x" * 9000}), "entries[0].evidence"),
    (batch({"host": "vps"}), "unknown field `host`"),
    (batch({"after_bytes": -1}), "after_bytes"),
    (batch({"claimed_tokens": 2**63}), "claimed_tokens"),
    (batch({"before_tokens": 1.5}), "before_tokens"),
    (batch({"before_tokens": 10**12, "reads": 10**12}), "add up to more"),
    (batch({"agent": ""}), "agent"),
    (batch({"agent": "a" * 101}), "length <= 100"),
    (batch({"project": "p" * 401}), "length <= 400"),
    (batch({"session": "\ud800"}), "Malformed"),
    (batch({}, {"model": "a\0b"}), "entries[1]: a name holds a NUL"),
    (batch({"saved_tokens": 76}), "before_tokens minus after_tokens"),
    (batch({"regression": "tiny"}), "lost no tokens"),
    (batch({"observed": 1, "calls": 0}), "calls is 0"),
    (batch({"time_us": NOON + DAY}), "not within that UTC day"),
    (batch({"seq": 0}, {"seq": 0}), "appear twice"),
    (batch(day="1999-12-31"), "outside the years"),
    (batch(digest="a\0"), "digest"),
    (batch(usage=[USAGE, USAGE]), "two usage rows"),
    (batch(usage=[USAGE | {"project": "\0"}]), "usage[0]: a name holds a NUL"),
    (batch(usage=[USAGE], more=True), "last part"),
    ({"days": batch()["days"] * 2}, "each day once"),
]


def test_malformed_batches_name_the_cause_and_store_nothing(team):
    sound = {"day": "2026-10-02", "entries": [ENTRY | {"time_us": NOON + DAY}]}
    for body, cause in MALFORMED:
        with_sound_day = {"days": [sound, *body["days"]]} if body and isinstance(body, dict) else body
        answer = team.post(with_sound_day)
        assert (answer.status, cause in answer.json["error"]) == (400, True), answer.text
        assert len(answer.text) < 500
    assert not any(figures_of(team.ledger).values())
    assert rows_of(team.ledger, "partitions") == []


def test_bodies_are_limited_as_sent_and_as_unpacked(team):
    packed = gzip.compress(json.dumps(batch({}) | {"encoding": ENCODING}).encode())
    too_much = b" " * (MAX_BODY_BYTES + 1)
    answers = {
        "larger than": [
            team.post(b"", Content_Length=str(10**12)),
            team.post(too_much, Connection="close"),
            team.post(iter([too_much])),
        ],
        "decompresses to": [
            team.post(gzip.compress(b" " * (MAX_INFLATED_BYTES + 1)), Content_Encoding="gzip")
        ],
        "gzip": [team.post(body, Content_Encoding="gzip") for body in (b"plain", packed[:-9], packed * 2)],
        "Content-Encoding": [team.post(packed, Content_Encoding="br")],
    }
    statuses = [each.status for cause, some in answers.items() for each in some if cause in each.text]
    assert statuses == [413, 413, 413, 413, 400, 400, 400, 415]
    assert rows_of(team.ledger) == []
    assert team.post(packed, Content_Encoding="gzip").json["entries"] == 1


def test_a_token_writes_only_its_own_host(team):
    assert team.post(batch({}) | {"host": "vps"}).status == 403
    for header in ("", "Bearer", "Bearer rtkl_wrong", f"Basic {team.token}"):
        assert team.post(batch({}), Authorization=header).status == 401
    assert rows_of(team.ledger) == []


def test_the_server_masks_secrets_and_works_out_what_is_left_out(team):
    secret = "curl -H 'Authorization: Bearer s3cr3tv4lu3' https://api.example\0"
    grown = {"before_tokens": 10, "command": "cd app && ls", "outcome": "fail_open"}
    assert team.post(batch({"command": secret, "ran": f"rtk {secret}"}, grown)).status == 200
    first, second = entry_page(team.ledger, Filter(), sort="oldest").entries
    assert "s3cr3t" not in repr(figures_of(team.ledger))
    assert (first.family, first.saved_tokens, first.host) == ("curl", 75, "laptop")
    assert (second.family, second.regression, second.cause) == ("ls", "tiny", "unknown")
    assert total(team.ledger, Filter()).fail_open_rate == 0.5


def test_a_day_is_replaced_whole_but_never_by_less_unasked(team):
    later = {"time_us": NOON + 1}
    for body in (batch({}), batch({}), batch({}, later)):
        assert team.post(body).status == 200
    refused = team.post(batch(later))
    assert (refused.status, refused.json["days"], len(rows_of(team.ledger))) == (409, ["2026-10-01"], 2)
    assert team.post(batch(later) | {"replace": True}).status == 200
    assert total(team.ledger, Filter()).saved_tokens == 75


def test_parts_come_in_order(team):
    assert "from part 0" in team.post(batch({}, part=1)).text
    assert team.post(batch({}, more=True)).json["days"] == 0
    assert "earlier part" in team.post(batch({"time_us": NOON - 1}, part=1)).text
    assert team.post(batch({"time_us": NOON + 1}, part=1)).json["entries"] == 2


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_documented_script_works(team):
    page = (Path(__file__).parents[2] / "docs/team-server.md").read_text()
    (script,) = re.findall(r"```sh\n(curl .*?)```", page, re.DOTALL)
    script = script.replace("https://ledger.example.com", team.url).replace("o200k_base", ENCODING)
    subprocess.run(["sh", "-c", script], env=os.environ | {"RTK_LEDGER_TOKEN": team.token}, check=True)
    assert total(team.ledger, Filter(family="git status")).saved_tokens == 75


def test_openapi_describes_the_messages(team):
    answer = request(team.url, "/openapi.json")
    schemas, ingest = answer.json["components"]["schemas"], answer.json["paths"]["/api/v1/ingest"]["post"]
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', answer.text)) <= set(schemas)
    assert "/Batch" in str(ingest["requestBody"]) and "/Stored" in str(ingest["responses"]["200"])
    assert set(schemas["PostedEntry"]["required"]) == set(ENTRY)
    assert ingest["security"] == [{"HTTPBearer": []}]
