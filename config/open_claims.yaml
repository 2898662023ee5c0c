# The five open claims of the first paper that config/papers/replication.yaml leaves out, on its seed.
# They take many core-hours. papers/replication.md has the cost, and explains the numbers of trials.
experiments:
  open_lstm:
    seed: &seed 8386
    task: {kind: digits, scenario: jamais-vu}
    encoding: [cnn-1, cnn-12]
    learner: {kind: lstm, depth: [1, 2, 3]}
    trials: 800
  open_lstm_scenarios:
    seed: *seed
    task: {kind: digits, scenario: [jamais-vu, deja-vu]}
    encoding: cnn-1
    learner: {kind: lstm, depth: [1, 2, 3]}
    trials: 200
  open_feedforward_encoders:
    seed: *seed
    task: {kind: digits, scenario: jamais-vu}
    encoding: [cnn-1, cnn-12]
    learner: {kind: feedforward, depth: [1, 2, 3]}
    trials: 250
  open_feedforward_scenarios:
    seed: *seed
    task: {kind: digits, scenario: [jamais-vu, deja-vu]}
    encoding: cnn-1
    learner: {kind: feedforward, depth: [1, 2, 3]}
    trials: 400

claims:
  - name: undertrained_cnn_widens_gap_lstm
    experiment: open_lstm
    cells: {encoding: cnn-1}
    measure: gap
    above: {encoding: cnn-12}
  - name: undertrained_cnn_lowers_loss
    experiment: [open_lstm, open_feedforward_encoders]
    cells: {encoding: cnn-1}
    each: kind
    measure: test_loss
    below: {encoding: cnn-12}
  - name: deja_vu_harder_undertrained
    experiment: [open_lstm_scenarios, open_feedforward_scenarios]
    cells: {scenario: jamais-vu}
    each: kind
    measure: gap
    above: {scenario: deja-vu}
