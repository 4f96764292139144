"""Cross-situational word learning: learners take people's trials, and predict their accuracy."""

from harness import Benchmark, Learner, Task, hookimpl

NAME = "cross-situational"
# Raise it with any change that can move a score: older results then leave the tables.
VERSION = "1"


def _prepare(data: str) -> Benchmark:
    if data == "builtin":
        from harness_tasks.cross_situational.builtin import builtin_benchmark

        return builtin_benchmark()
    from harness_tasks.cross_situational.study import study_benchmark

    return study_benchmark()


@hookimpl
def harness_tasks() -> list[Task]:
    return [
        Task(
            NAME,
            "Given the trials that people took, does a learner learn the words that they did?",
            _prepare,
            data=("builtin", "study"),
            accepts=(Learner,),
            version=VERSION,
        )
    ]
