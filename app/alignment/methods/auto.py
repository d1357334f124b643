from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from app.alignment.arrays import Rows
from app.alignment.auto.effort import EFFORTS, EffortName
from app.alignment.auto.folds import split
from app.alignment.auto.pipeline import Pipeline
from app.alignment.auto.start import guessed_pairs, trusted_pairs
from app.alignment.methods.base import Method, Outcome
from app.alignment.methods.kls import KernelLeastSquares
from app.alignment.methods.vecmap import VecMap
from app.alignment.model import Model
from app.alignment.placement import Placement
from app.alignment.problem import Problem
from app.alignment.stability import Stability, restart
from app.alignment.timing import Timings
from app.alignment.validation import hold_out, testable_words
from app.errors import InvalidInput


class Auto(Method):
    """Two-way KLS in a shared space, self-learning and a reranker, each kept only if it helps."""

    choose_when = "Unless you have a reason not to. By far the most accurate for translation."
    needs_pairs = False
    copies = 3

    name: Literal["auto"] = "auto"
    effort: EffortName = Field("balanced", description="Trades time for accuracy.")

    def check(self, problem: Problem) -> None:
        if not problem.inferred:
            super().check(problem)

    def _start(self, problem: Problem, timings: Timings) -> tuple[Problem, Rows, Stability | None]:
        """The pairs to validate on, those to train on, and an unsupervised start's evidence."""
        if not problem.inferred:
            return problem, problem.pairs, None
        with timings.stage("identical_keys", 0.01):
            trusted = trusted_pairs(problem, self.seed)
        if trusted is not None:
            return problem, trusted, None
        vecmap = VecMap()
        matrix, stability = restart(vecmap.search, problem, vecmap.restarts, self.seed, timings)
        confirmed = stability.judge().verdict != "failed"
        labels, trusted = guessed_pairs(problem, matrix, confirmed, self.seed)
        return problem.with_pairs(labels), trusted, stability

    def _fixed_map(self, problem: Problem) -> tuple[KernelLeastSquares, Placement]:
        """Exactly what the method `kls` would fit on these pairs."""
        kls = KernelLeastSquares(seed=self.seed).sized(problem)
        kls = kls.tuned(
            hold_out(problem, self.seed)[0] if len(testable_words(problem)) > 1 else problem
        )
        return kls, Placement.of(kls.fit(problem).source, problem.source.table)

    def align(self, problem: Problem) -> Outcome:
        timings, effort = Timings(problem.monitor), EFFORTS[self.effort]
        problem, trusted, stability = self._start(problem, timings)
        if not (folds := split(problem, trusted, effort, self.seed)):
            raise InvalidInput(
                "no_usable_pairs",
                f"{len(trusted)} pairs leave none to fit on once words are held out on both sides. "
                "Give a dictionary of a hundred pairs or more.",
            )
        pipeline = Pipeline(problem, folds, effort, timings)
        forward, backward, learnt = pipeline.run(trusted)
        with timings.stage("fixed_map", 0.85):
            if pipeline.ledger.clearly_helped("self_learning"):
                trusted = np.vstack([trusted, learnt])
            kls, placement = self._fixed_map(problem.with_pairs(trusted))
        assert forward.validation
        outcome = Outcome(
            self,
            Model(placement, None, forward.retriever, backward.retriever),
            (stability or forward.validation).judge(),
            timings,
            validation=None,
            stability=stability,
            choices=pipeline.choices() | {"map": kls.model_dump(exclude_none=True)},
        )
        if stability:  # its labels were its own guesses, so precision on them would mean nothing
            return outcome
        return replace(
            outcome,
            validation=forward.validation,
            reverse_validation=backward.validation,
            stages=pipeline.ledger.stages,
        )
