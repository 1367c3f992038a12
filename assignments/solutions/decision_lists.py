from noisepac import Conjunction, DecisionList, literals, show


def learn_decision_list(stat, n: int, epsilon: float) -> DecisionList:
    """Some rule of the target is always free of mistakes, so the best-looking one costs at most 2 tau."""
    tau = epsilon / (2 * (2 * n + 1))
    rules, unused = [], literals(n)
    while True:
        reaches = Conjunction(~z for z, _ in rules)
        answers = {}
        for z in [None, *unused]:  # None is the condition that always holds
            decides = Conjunction([*reaches.literals, z]) if z else reaches
            for bit in 0, 1:
                answers[z, bit] = stat(lambda x, b: b != bit and decides(x), tau)
        z, bit = min(answers, key=answers.get)
        if z is None:
            return DecisionList(rules, bit)
        rules.append((z, bit))
        show(DecisionList(rules, 1 - bit))
        # Past this rule z never holds and ~z always does, so neither is needed again.
        unused = [other for other in unused if other.index != z.index]
