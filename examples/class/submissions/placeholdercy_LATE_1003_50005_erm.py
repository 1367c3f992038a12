def learn_erm(ex, hypotheses, epsilon, delta, eta_bound):
    X, y = ex.draw(100)
    mistakes = [(h.predict(X) != y).sum() for h in hypotheses]
    return hypotheses[mistakes.argmin()]
