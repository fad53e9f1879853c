class MixSettings:
    def __init__(
        self,
        rule: str,
        loss: str = ...,
        quantile: float = ...,
        rate: float = ...,
        bound: float = ...,
        share: float = ...,
        discount: float = ...,
        penalty: float = ...,
        horizon: int = ...,
        seed: int = ...,
        gradient: bool = ...,
        guard: bool = ...,
    ) -> None: ...
