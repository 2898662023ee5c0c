# A study: `identity-effects check` validates it, and `identity-effects run` runs it.
# A list is a sweep. A setting that is left out takes its default for that task and learner.
# Paths are relative to this file.
seed: 0

experiments:
  first_study:              # the name of its folder of results
    task: alphabet          # or digits, vectors, templates; with settings: {kind: alphabet, ...}
    trials: 40              # fewer than 29 speak for most trials, not for the mean
    encoding:
      - one-hot
      - distributed
      # - {file: my_vectors.csv, normalise: true}    # a symbol, then its numbers, on each line
    learner:
      kind: feedforward     # or lstm, or my_module:build
      depth: 1
      units: 256
      fusion: [none, mid]   # DR units |x − y|: none, early or mid
      optimizer: sgd        # or adam
      learning_rate: 0.025
      epochs: 5000
      batch_size: full      # or a number
