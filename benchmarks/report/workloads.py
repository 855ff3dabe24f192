"""The tables in which the library meets its peers, and how their parts are called in print."""

from dataclasses import dataclass


@dataclass
class Workload:
    table: str
    title: str
    unit: str = "ms"


WORKLOADS = [
    Workload("headline_first", "solve(transpose(A) * A, b), new pattern"),
    Workload("headline_again", "solve(transpose(A) * A, b), new values"),
    Workload("cg_iteration", "One iteration of CG", "µs"),
    Workload("gram_first", "transpose(A) * A, new pattern"),
    Workload("gram_again", "transpose(A) * A, new values"),
    Workload("spmv", "A * x"),
    Workload("spmv_transposed", "transpose(A) * x"),
    Workload("spmv_float", "A * x in float"),
    Workload("spmv_complex", "A * x in complex double"),
    Workload("spmv_wide", "A * x with over 2³¹ entries"),
    Workload("spmm_8", "A * X with 8 columns"),
    Workload("spmm_64", "A * X with 64 columns"),
    Workload("spmm_float", "A * X with 64 columns in float"),
    Workload("spmm_complex", "A * X with 64 columns in complex double"),
]

UNITS_IN_A_SECOND = {"ms": 1e3, "µs": 1e6}

CONTESTANTS = {
    "lazysparse": "lazysparse",
    "lazysparse_built_in": "Built in",
    "lazysparse_limited": "With little memory",
    "lazysparse_long_run": "After 300 solves",
    "cusparse": "cuSPARSE",
    "cusparse_expert": "cuSPARSE, prepared",
    "cusparse_by_columns": "cuSPARSE, by columns",
    "cusparse_by_rows": "cuSPARSE, by rows",
    "cg_host_scalars": "CG, host scalars",
    "cg_graph": "CG, CUDA graph",
    "spgemm": "SpGEMM",
    "spgemm_reuse": "SpGEMMreuse",
    "csrlsvchol": "csrlsvchol",
    "cudss": "cuDSS",
    "cupy": "CuPy",
    "eigen": "Eigen",
    "eigen_cg": "Eigen CG",
    "eigen_ldlt": "Eigen LDLT",
    "cholmod": "CHOLMOD",
}


def matrix_title(name: str) -> str:
    """Such as "gradient 100² easy" for gradient_100x100_easy."""
    if ".mtx" in name:
        return name.partition(".mtx")[0]

    def shorten(word: str) -> str:
        sides = word.split("x")
        if len(sides) == 1 or not sides[0].isdigit():
            return word
        return "3×3" if word == "3x3" else sides[0] + {2: "²", 3: "³"}[len(sides)]

    return " ".join(map(shorten, name.split("_")))


def figure(value: float | None, scale: float = 1, suffix: str = "") -> str:
    """Three significant digits, and no exponent."""
    if value is None:
        return ""
    scaled = value * scale
    return (f"{scaled:,.0f}" if abs(scaled) >= 100 else f"{float(f'{scaled:.3g}'):g}") + suffix
