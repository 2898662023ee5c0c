# How many symbols does a network without biases need, to learn equality for 50 new ones?
experiments:
  few_symbols:
    task: {kind: alphabet, train_symbols: [3, 5, 10], held_out: 50, unequal_ratio: all}
    encoding: {kind: gaussian, dimension: 256}
    learner:
      bias: false
      init_std: 0.001
      learning_rate: 0.3
      epochs: 1500
