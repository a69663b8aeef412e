"""Writes figures for people."""

ABSENT = "—"


def whole(value: int, signed: bool = False) -> str:
    return (f"{value:+,}" if signed and value else f"{value:,}").replace("-", "−")


def short(value: float, signed: bool = False) -> str:
    """Three significant digits from ten thousand up."""
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")):
        if abs(value) >= max(size * 0.9995, 1e4):
            return f"{value / size:{'+' if signed else ''}.3g}{suffix}".replace("-", "−")
    return whole(round(value), signed)


def percent(share: float | None) -> str:
    if share is None:
        return ABSENT
    if 0 < abs(share) < 0.0005:
        return "<0.1%" if share > 0 else "−<0.1%"
    return f"{share:,.{1 if 0 < abs(share) < 0.0995 or 0.995 <= abs(share) < 1 else 0}%}".replace("-", "−")


def size(count: int) -> str:
    for scale, unit in ((1e9, "GB"), (1e6, "MB"), (1e3, "KB")):
        if abs(count) >= max(scale, 1e4):
            return f"{count / scale:,.1f} {unit}".replace("-", "−")
    return f"{whole(count)} B"


def dollars(amount: float | None) -> str:
    if amount is None:
        return ABSENT
    digits = 0 if abs(amount) >= 1000 else 4 if 0 < abs(amount) < 0.01 else 2
    return f"{'−' if amount < 0 else ''}${abs(amount):,.{digits}f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def points(change: float) -> str:
    """A difference between two shares."""
    return f"{change * 100:+.1f} pts".replace("-", "−") if abs(change) >= 0.0005 else "±0.0 pts"


def about(amount: float | None) -> str:
    """An estimate, with a decimal only where it is small."""
    return ABSENT if amount is None else f"{amount:,.{1 if amount < 10 else 0}f}"


def millis(amount: float | None) -> str:
    return ABSENT if amount is None else f"{about(amount)} ms"
