"""Where rtk made the model read more: by kind, by command family, and what to do about it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date

from msgspec import Struct

from rtk_ledger.queries.breakdown import added
from rtk_ledger.queries.exclusions import Fix, advise
from rtk_ledger.queries.filter import ANY, CHOICES, Filter
from rtk_ledger.queries.regression_samples import FamilySampler, Point, recent_savings, worst
from rtk_ledger.queries.totals import NET, Totals, ratio, totals_by
from rtk_ledger.store.ledger import Ledger

KINDS = CHOICES["regression"][1:]
_MEASURES = ("entries", *NET, "unproven", "spilled", "reopened")
_RECENT_POINTS = 200

_Groups = Mapping[tuple[str, ...], Totals]


class Kind(Struct):
    kind: str
    count: int
    lost_tokens: int


class Family(Struct):
    family: str
    count: int
    lost_tokens: int
    kinds: list[Kind]
    # These three take in the family's gains too, whatever outcome, evidence or kind the filter asks for.
    entries: int
    share: float | None  # of those entries, the regressions
    saved_tokens: int
    overall_saved_tokens: int  # in the whole ledger
    first_seen: date
    example: Point  # the latest
    rtk_version: str  # "" where no log names it
    excluded: bool  # by the fix


class Regressions(Struct):
    filter: dict[str, str]
    count: int
    lost_tokens: int
    kinds: list[Kind]
    # The other side of `agent_limit`: a preview is cheaper only while the model leaves the saved file shut.
    spilled: int
    reopened: int
    reopened_share: float | None
    families: list[Family]  # most lost first
    fix: Fix
    points: list[Point]  # the largest losses, each family's latest, and recent savings; no random sample


def regressions(ledger: Ledger, where: Filter) -> Regressions:
    both_sides = where.whole_calls()
    losing = where.but(regression=where.regression or ANY)
    with ledger.read() as connection:
        losses = totals_by(
            ledger, losing, ["family", "regression"], ("entries", "before_tokens", "after_tokens")
        )
        net = _by_family(totals_by(ledger, both_sides, ["family"], _MEASURES))
        overall = net if both_sides == Filter() else _by_family(totals_by(ledger, Filter(), ["family"], NET))
        lost = _by_family(losses)
        fix = advise({family: net[family] for family in lost}, overall)
        sampler = FamilySampler(ledger, connection, losing)
        families, points = [], list(worst(ledger, losing)) if lost else []
        for family, sums in sorted(lost.items(), key=lambda item: item[1].saved_tokens):
            latest = sampler.latest(family, max(1, _RECENT_POINTS // len(lost)))
            points += latest[: max(0, 2 * _RECENT_POINTS - len(points))]
            families.append(
                Family(
                    family=family,
                    count=sums.entries,
                    lost_tokens=-sums.saved_tokens,
                    kinds=[_kind(kind, [losses[family, kind]]) for kind in KINDS if (family, kind) in losses],
                    entries=net[family].entries,
                    share=ratio(sums.entries, net[family].entries),
                    saved_tokens=net[family].saved_tokens,
                    overall_saved_tokens=overall[family].saved_tokens,
                    first_seen=sampler.first_seen(family),
                    example=latest[0],
                    rtk_version=next((each.rtk_version for each in latest if each.rtk_version), ""),
                    excluded=family in fix.families,
                )
            )
        points += [] if where.regression else recent_savings(ledger, where)
    every, whole = _kind(ANY, losses.values()), added([Totals(), *net.values()])
    return Regressions(
        filter=where.parameters(),
        count=every.count,
        lost_tokens=every.lost_tokens,
        kinds=[_kind(kind, (sums for key, sums in losses.items() if key[1] == kind)) for kind in KINDS],
        spilled=whole.spilled,
        reopened=whole.reopened,
        reopened_share=ratio(whole.reopened, whole.spilled),
        families=families,
        fix=fix,
        points=list(dict.fromkeys(points)),
    )


def _kind(kind: str, parts: Iterable[Totals]) -> Kind:
    sums = added([Totals(), *parts])
    return Kind(kind, sums.entries, -sums.saved_tokens)


def _by_family(groups: _Groups) -> dict[str, Totals]:
    parts = defaultdict(list)
    for key, sums in groups.items():
        parts[key[0]].append(sums)
    return {family: added(each) for family, each in parts.items()}
