"""The one error that is meant for the user to read."""

from workbench.language import say


class RefusalError(Exception):
    """Bad input, or a file that cannot be used. It is worded when shown, in the language then in use."""

    def __init__(self, reason: str, /, **facts: object) -> None:
        super().__init__(reason)
        self.reason, self.facts = reason, facts

    def __reduce__(self) -> tuple[object, ...]:
        # All but numbers become text, so that a refusal can cross from a worker process whatever its facts were.
        facts = {name: fact if isinstance(fact, int) else str(fact) for name, fact in self.facts.items()}
        return type(self), (self.reason,), {"facts": facts}

    def __str__(self) -> str:
        return say(f"refusals.{self.reason}", **self.facts)
