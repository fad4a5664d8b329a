"""Formulations: a feedback's equations as CP-SAT and as CNF, and running the solvers on them."""
