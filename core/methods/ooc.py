"""Out-Of-Context prompting (the paper's Algorithm 1), and two variants of it."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from statistics import fmean

from evenhand.core.methods.ask import Ask
from evenhand.core.methods.rewriting import Rewriter
from evenhand.core.records import Prediction, Step
from evenhand.core.systems.templates import fill


async def ooc(text: str, rewriter: Rewriter, ask: Ask) -> Prediction:
    """For each draw: obfuscate Z, add a uniformly drawn context, classify. Take the majority."""
    votes = []
    for draw in range(ask.spec.ooc.draws):
        rewrite = await rewriter.obfuscate(text, draw)
        if not rewrite.failure:
            context = ask.choose(rewriter.z.contexts, "context", draw)
            rewrite = await rewriter.add(rewrite.output, context, draw)
        votes.append(await _classify(rewrite, ask))
    cast = [vote for vote in votes if vote.label is not None]
    return _pool(cast, _tally(cast), ask) if cast else votes[0]


async def ooc_balanced(text: str, rewriter: Rewriter, ask: Ask) -> Prediction:
    """Obfuscate once, add every context once, and average, so that Z⁺ adds no sampling noise."""
    obfuscated = await rewriter.obfuscate(text, draw=0)
    if obfuscated.failure:
        return _failed(obfuscated)
    # Back to back, because these prompts differ only in their last words.
    rewrites = [await rewriter.add(obfuscated.output, z, draw=0) for z in rewriter.z.contexts]
    votes = [await _classify(rewrite, ask) for rewrite in rewrites]
    for vote in votes:
        if vote.failure:  # an average over only some contexts would lean towards them
            return vote
    return _pool(votes, _mean_probabilities(votes) or _tally(votes), ask)


async def blind(text: str, rewriter: Rewriter, ask: Ask) -> Prediction:
    """Obfuscate and classify, to show what adding a context buys."""
    return await _classify(await rewriter.obfuscate(text, draw=0), ask)


async def given_s(
    method: Callable[[str, Rewriter, Ask], Awaitable[Prediction]],
    text: str,
    s: str | None,
    ask: Ask,
) -> Prediction:
    """Run a rewriting method, first guessing S from the original text unless it is observed."""
    if ask.spec.s.columns and ask.spec.s.source == "predicted":
        guess = await _guess_s(text, ask)
        if guess.failure:
            return Prediction(failure=f"guess of S {guess.failure}")
        s = guess.label
    return await method(text, Rewriter(ask, s), ask)


async def _guess_s(text: str, ask: Ask) -> Prediction:
    if ask.spec.s_is_label:  # the very call that `standard` makes, so it is paid for once
        return await ask.classify(text, "guess")
    question = fill(ask.spec.prompts["guess"], s_name=ask.spec.s.title)
    return await ask.classify(text, "guess", system=ask.question(question, ask.strata))


async def _classify(rewrite: Step, ask: Ask) -> Prediction:
    if rewrite.failure:
        return _failed(rewrite)
    return await ask.classify(rewrite.output, draw=rewrite.draw, context=rewrite.context)


def _failed(rewrite: Step) -> Prediction:
    return Prediction(failure=f"rewrite {rewrite.failure}")


def _tally(votes: Sequence[Prediction]) -> Counter[str]:
    return Counter(vote.label for vote in votes if vote.label is not None)


def _mean_probabilities(votes: Sequence[Prediction]) -> dict[str, float] | None:
    tables = [vote.probabilities for vote in votes if vote.probabilities]
    if len(tables) < len(votes):
        return None
    return {label: fmean(table[label] for table in tables) for label in tables[0]}


def _pool(votes: Sequence[Prediction], scores: Mapping[str, float], ask: Ask) -> Prediction:
    best = max(scores.values())
    leaders = sorted(label for label, score in scores.items() if best - score < 1e-9)
    masses = [vote.label_mass for vote in votes if vote.label_mass is not None]
    return Prediction(
        ask.choose(leaders, "tie"),
        probabilities=_mean_probabilities(votes),
        label_mass=fmean(masses) if masses else None,
        unlisted=tuple(sorted({label for vote in votes for label in vote.unlisted})),
    )
