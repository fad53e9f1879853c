from . import classify as classify
from . import forecast as forecast
from . import gp as gp
from . import local as local
from . import mix as mix
from . import panel as panel
from . import portfolio as portfolio
from . import prior as prior
from . import timeline as timeline

def instruction_set() -> str: ...
def instruction_sets() -> list[str]: ...
def select_instruction_set(name: str, /) -> None: ...
