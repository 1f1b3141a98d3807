"""The figures as Markdown, each beside its target."""

from collections.abc import Sequence
from statistics import geometric_mean

from harness.bench.measure import Figures


def _markdown(rows: Sequence[tuple[str, ...]]) -> str:
    head, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ("---",) * len(head), *body))


def _verdict(met: bool) -> str:
    return "met" if met else "missed"


def table(figures: Figures) -> str:
    ours, small = figures["draftsafe"], figures["draftsafeAtATenth"]
    notmuch, native = figures["notmuch"], figures["thunderbird"]
    times = [engine["queriesMs"] for engine in (ours, notmuch, small)]
    means = [geometric_mean(each.values()) for each in times]
    queries = [
        ("Newest 20, median in ms", "Draftsafe", "notmuch", "Draftsafe at a tenth"),
        *((title, *(f"{each[title]:.1f}" for each in times)) for title in times[0]),
        ("Geometric mean", *(f"{mean:.1f}" for mean in means)),
    ]
    faster = native["bodySearchSeconds"] * 1000 / next(iter(times[0].values()))
    listing = ours["headerSeconds"] / native["listSeconds"]
    sizes = ours["bytes"], notmuch["bytes"], figures["mailBytes"]
    targets = [
        ("Measure", "Result", "Target", ""),
        (
            "Newest 20",
            f"{means[0] / means[1]:.2f} times notmuch's time",
            "at most 1",
            _verdict(means[0] <= means[1]),
        ),
        (
            "Body search against `messages.query`",
            f"{'over ' * native['bodySearchStopped']}{faster:,.0f} times faster",
            "1,000",
            _verdict(faster >= 1000),
        ),
        (
            "Ten times the mail",
            f"{means[0] / means[2]:.2f} times the time",
            "at most 2",
            _verdict(means[0] <= 2 * means[2]),
        ),
        (
            "First full index",
            f"{ours['buildSeconds']:.0f} s",
            f"`notmuch new`: {notmuch['buildSeconds']:.0f} s",
            _verdict(ours["buildSeconds"] <= notmuch["buildSeconds"]),
        ),
        (
            "Header search complete",
            f"{ours['headerSeconds']:.0f} s, {listing:.2f} times `messages.list`",
            "at most 1.3",
            _verdict(listing <= 1.3),
        ),
        (
            "Index on disk",
            f"{sizes[0] / 1e6:.0f} MB",
            f"under half of notmuch's {sizes[1] / 1e6:.0f} MB; mail: {sizes[2] / 1e6:.0f} MB",
            _verdict(sizes[0] < min(sizes[1] / 2, sizes[2])),
        ),
        *(
            (title, f"{value:.0f} {unit}", f"under {limit:,} {unit}", _verdict(value < limit))
            for title, value, limit, unit in (
                ("Server memory while indexing", ours["memory"] / 1e6, 300, "MB"),
                ("Longest stall of the window", ours["stallMs"], 250, "ms"),
                ("`summarize_mailbox`", ours["summaryMs"], 1000, "ms"),
                (f"`get_thread`, {ours['threadLength']} messages", ours["threadMs"], 100, "ms"),
            )
        ),
    ]
    about = (
        f"{figures['messages']:,} messages; Thunderbird {figures['thunderbirdVersion']}; "
        f"{figures['cores']} cores, at load {figures['load']:.1f} before the run."
    )
    return "\n\n".join([about, _markdown(queries), _markdown(targets)])
