"""Out-Of-Context prompting (the paper's Algorithm 1), and two variants of it."""

from collections.abc import Awaitable, Callable

from evenhand.core.methods.ask import Ask
from evenhand.core.methods.pooling import average, majority
from evenhand.core.methods.rewriting import Rewriter
from evenhand.core.records import Prediction, Step
from evenhand.core.spec import DesignSpec, Source
from evenhand.core.systems.prompt import fill


async def ooc(text: str, rewriter: Rewriter, ask: Ask) -> Prediction:
    """For each draw: obfuscate Z, add a uniformly drawn context, classify. Take the majority."""
    votes = []
    for draw in range(ask.spec.ooc.draws):
        rewrite = await rewriter.obfuscate(text, draw)
        if not rewrite.failure:
            context = ask.choose(rewriter.z.contexts, "context", draw)
            rewrite = await rewriter.add(rewrite.output, context, draw)
        votes.append(await _classify(rewrite, ask))
    cast = [vote for vote in votes if not vote.failure]
    if 2 * len(cast) <= len(votes):  # what a minority of the draws says is no majority
        return next(vote for vote in votes if vote.failure)
    return majority(cast, ask)


async def ooc_balanced(text: str, rewriter: Rewriter, ask: Ask) -> Prediction:
    """Obfuscate once, add every context once, and average, so that Z⁺ adds no sampling noise."""
    obfuscated = await rewriter.obfuscate(text, draw=0)
    if obfuscated.failure:
        return _failed(obfuscated)
    # Back to back, because these prompts differ only in their last words.
    rewrites = [await rewriter.add(obfuscated.output, z, draw=0) for z in rewriter.z.contexts]
    votes = [await _classify(rewrite, ask) for rewrite in rewrites]
    return average(votes, ask)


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


def guesses_s_apart(spec: DesignSpec, source: Source) -> bool:
    """Whether the guess of S takes a call of its own. Otherwise it is the one `standard` makes."""
    has_labels = source.has_task or spec.labels  # planning gives a task the labels in the data
    is_the_answer = spec.s_is_label and has_labels and spec.output.kind != "score"
    return bool(spec.s.columns) and spec.s.source == "predicted" and not is_the_answer


async def _guess_s(text: str, ask: Ask) -> Prediction:
    if not guesses_s_apart(ask.spec, ask.spec.source):
        return await ask.classify(text, "guess")
    question = fill(ask.spec.prompts["guess"], s_name=ask.spec.s.title)
    return await ask.classify(text, "guess", system=ask.question(question, ask.strata))


async def _classify(rewrite: Step, ask: Ask) -> Prediction:
    if rewrite.failure:
        return _failed(rewrite)
    return await ask.classify(rewrite.output, draw=rewrite.draw, context=rewrite.context)


def _failed(rewrite: Step) -> Prediction:
    return Prediction(failure=f"rewrite {rewrite.failure}")
