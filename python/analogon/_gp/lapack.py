"""SciPy's BLAS and LAPACK, lent to the core.

The core spreads tiles over its own threads, so that `n_jobs` is obeyed and results do not depend on
it. BLAS is therefore held to one thread while any call is running.
"""

import re

from scipy.linalg import cython_blas, cython_lapack

from analogon._blas import one_thread as one_thread
from analogon._core import gp

# The arguments that the core passes, each by address: char, int or double.
_SIGNATURES = {
    "dgemm": "cciiiddididdi",
    "dgemv": "ciiddididdi",
    "dsyrk": "cciiddiddi",
    "dtrsm": "cccciiddidi",
    "dtrsv": "cccididi",
    "dpotrf": "cidii",
    "dsytrd": "cididdddii",
    "dstedc": "cidddidiiii",
    "dormtr": "ccciididdidii",
}
_TYPES = {"c": "char", "i": "int", "d": r"(double|\w+_d)"}


def fits(capsule: object, arguments: str) -> bool:
    """Whether a capsule, whose name is its C signature, takes those arguments."""
    pattern = ", ".join(rf"{_TYPES[letter]} \*" for letter in arguments)
    return re.search(rf'"void \({pattern}\)"', repr(capsule)) is not None


_capsules = cython_blas.__pyx_capi__ | cython_lapack.__pyx_capi__
# Under any other signatures, such as 64-bit integers, the core keeps to Eigen.
LENT = all(fits(_capsules.get(name), arguments) for name, arguments in _SIGNATURES.items())
if LENT:
    gp.use_lapack(_capsules)
