"""The trie grammar's mean and variance by singularity analysis in SymPy, as the paper derives them."""
import sympy as sp

z, y, S = sp.symbols("z y S")
u, x = sp.symbols("u x", positive=True)
n = sp.Symbol("n", positive=True)
R = sp.Rational
TERMS = 2

equation = y * (z**2 / 4 + R(3, 10) * S + z * S / 5 + S**2 / 4) - S
root = next(r for r in sp.solve(equation, S) if sp.simplify(r.subs({z: 0, y: 1})) == 0)
radius = min(sp.solve(sp.discriminant(equation.subs(y, 1), S), z), key=abs)


def transfer(exponent):
    """n^(3/2) [z^n] (1 - z)^-exponent in x = 1/n, by Stirling's formula."""
    logarithm = sum(
        (-1) ** (k + 1) * (sp.bernoulli(k + 1, exponent) - sp.bernoulli(k + 1)) * x**k / (k * (k + 1))
        for k in range(1, TERMS + 2)
    )
    series = sp.series(sp.exp(logarithm), x, 0, TERMS + 2).removeO()
    return x ** (-exponent - R(1, 2)) * series / sp.gamma(exponent)


def coefficient(order):
    derivative = sp.diff(root, y, order).subs(y, 1).subs(z, radius * (1 - u**2))
    singular = sp.series(sp.simplify(derivative), u, 0, 2 * (TERMS - order) + 2).removeO().expand()
    powers = range(1 - 2 * order, 2 * (TERMS - order) + 2, 2)
    return sum(singular.coeff(u, k) * transfer(R(-k, 2)) for k in powers)


def leading(quotient):
    return sp.series(sp.cancel(quotient), x, 0, TERMS - 1).removeO().subs(x, 1 / n).expand()


total, first, second = (coefficient(order) for order in range(3))
print(leading(first / total))
print(leading((second + first) / total - (first / total) ** 2))
