def learn(ex, n):
    raise NotImplementedError
