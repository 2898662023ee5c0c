# A PyTorch model, beside a built-in one. It needs the extra `torch`.
experiments:
  abstractor:
    task: alphabet
    trials: 12
    encoding: [one-hot, haar]
    learner:
      - &network {kind: feedforward, optimizer: adam, learning_rate: 0.001, epochs: 100, batch_size: 64}
      - <<: *network
        kind: "abstractor:build"  # the function `build` in abstractor.py
    keep: [weights]
