# Commit ae9a707 wrote format_1/ from this study, with the target format_1/tiny/ratings.csv.
results: format_1
experiments:
  tiny:
    task: {kind: alphabet, symbols: [a, b, c, d, e, f]}
    trials: 2
    encoding: [distributed]
    learner: {kind: [feedforward, lstm], units: 3, epochs: 4}
