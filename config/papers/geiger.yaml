title: Relational reasoning (Geiger et al.)
citation: >-
  Atticus Geiger, Alexandra Carstensen, Michael C. Frank and Christopher Potts, “Relational reasoning
  and generalization using nonsymbolic neural networks”, Psychological Review 130 (2023), 308–333.
assumed: >-
  We assume Adam's ε. For sequential equality, the published curves name no learning rate, and we
  assume that the end mark stops a string.
published: papers/geiger/published.csv

experiments:
  geiger_equality:
    task: &basic
      kind: hierarchical
      levels: 1
      dimension: [2, 10, 25, 50, 100]
      train_size: 2004
      validation_size: 500
    learner:
      <<: &network
        init: glorot
        optimizer: adam
        learning_rate: 0.01
        epsilon: 1.0e-8
        batch_size: 200
        penalty: l2
        epochs: 20
        first_examples: 104
      added_examples: 100
      units: [10, 100]
      # Their α of 1e-5, 1e-4 and 1e-3, over twice the batch size.
      penalty_strength: [2.5e-8, 2.5e-7, 2.5e-6]
    select: [penalty_strength]
    trials: 20

  # Added after this point had missed its published value, to see where its mean lies.
  geiger_equality_early:
    task: {<<: *basic, dimension: 2}
    learner: {<<: *network, added_examples: 100, units: 100, penalty_strength: 2.5e-7, epochs: 3}
    trials: 400

  # One for each dimension, with the penalties that the published curves have.
  geiger_hierarchical_dimension_2:
    task: {kind: hierarchical, dimension: 2, train_size: 95104}
    learner:
      - <<: &hierarchical
          <<: *network
          units: 100
          added_examples: 5000
          checkpoints: [1, 2, 3, 5, 8, 11, 15]
        depth: 1
        penalty_strength: 2.5e-7
      - {<<: *hierarchical, depth: 2, penalty_strength: 2.5e-8}
    trials: 20
  geiger_hierarchical_dimension_10:
    task: {kind: hierarchical, dimension: 10, train_size: 95104}
    learner:
      - {<<: *hierarchical, depth: 1, penalty_strength: 2.5e-8}
      - {<<: *hierarchical, depth: 2, penalty_strength: 2.5e-7}
    trials: 20

  geiger_sequential:
    task: &strings {kind: sequential, dimension: [2, 10, 25], validation_symbols: 20}
    learner: &lstm
      kind: lstm
      units: 100
      gates: sigmoid
      cell_activation: relu
      init: uniform
      recurrent_init: uniform
      forget_bias: random
      dropout: 0
      learning_rate: [0.001, 0.01]
      epsilon: 1.0e-8
      batch_size: full
      epochs: 150
      checkpoints: 25
    select: [learning_rate]
    trials: 20
  # One of the two candidates above, so nothing more is trained. It shows what the choice does.
  geiger_sequential_one_rate:
    task: *strings
    learner: {<<: *lstm, learning_rate: [0.01]}
    trials: 20

quick:
  # Each shape of network or data costs a compilation.
  geiger_equality:
    task: {dimension: [10]}
    learner: {units: [100], penalty_strength: [2.5e-8, 2.5e-6]}
  geiger_equality_early: null
  geiger_hierarchical_dimension_2: null
  geiger_hierarchical_dimension_10: null
  geiger_sequential_one_rate: null
  geiger_sequential:
    task: {dimension: [2], train_symbols: 5, held_out: 5, validation_symbols: 5}
    learner: {epochs: 25, checkpoints: 5}

# The paper names no threshold. 0.9 is the one from which every study here says "generalises".
claims:
  - name: basic_equality
    says: A feedforward network learns basic equality, here from 2,004 examples
    place: Abstract
    experiment: geiger_equality
    cells: {units: 100}
    measure: test_accuracy
    above: 0.9
  - name: sequential_equality
    says: An LSTM learns ABA from positive examples alone, at the dimension that did best there
    place: Abstract
    experiment: geiger_sequential
    cells: {dimension: 2}
    measure: test_accuracy
    above: 0.9
  - name: hierarchical_equality
    says: A feedforward network learns hierarchical equality from very many examples, here 95,104
    place: Abstract of the 2020 conference version
    experiment: [geiger_hierarchical_dimension_2, geiger_hierarchical_dimension_10]
    measure: test_accuracy
    above: 0.9
  - name: sequential_by_dimension
    says: Sequential equality is learned less well from longer vectors
    place: The authors' learning curves
    experiment: geiger_sequential
    cells: {dimension: [10, 25]}
    measure: test_accuracy
    below: {dimension: 2}
  - name: ten_units
    says: With 10 hidden units, basic equality is learned less well than with 100
    ours: true
    experiment: geiger_equality
    cells: {units: 10}
    measure: test_accuracy
    below: {units: 100}

figures:
  geiger_curves:
    kind: curve
    caption: >-
      Accuracy on new vectors as training goes on, for each task and length of vector, beside the
      published means with two of their standard errors.
    target: geiger_curves
    any_of:
      - geiger_equality
      - geiger_hierarchical_dimension_2
      - geiger_hierarchical_dimension_10
      - geiger_sequential
      - geiger_sequential_one_rate
    x: epoch
    series: dimension
    amend: papers.geiger.published:amend_curve
    panels: network
    columns: 2
    same_axis: false
    plot: {title: Three kinds of equality, labels: {network: ""}}

record:
  question: >-
    With random vectors for symbols, do plain networks learn basic, sequential and hierarchical
    equality, and from how many examples?
  answer:
    - says: >-
        In most trials, a feedforward network learns from 2,004 examples whether two new vectors are
        equal, and gets {basic_equality.smallest_mean:.0%} right in its worst condition. Whether two
        pairs are alike (hierarchical equality) it learns from 95,104 examples, and then gets
        {hierarchical_equality.smallest_mean:.0%} right in its worst condition.
      when:
        basic_equality: &holds [supported, holds in most trials]
        hierarchical_equality: *holds
    - says: >-
        An LSTM completes the pattern ABA for {sequential_equality.largest_mean:.0%} of new symbols
        with the shortest vectors, so whether its mean passes our threshold of 90% stays open.
      when: {sequential_equality: [inconclusive, holds in most trials]}
  figure: geiger_curves
  accuracies:
    - geiger_equality
    - geiger_equality_early
    - geiger_hierarchical_dimension_2
    - geiger_hierarchical_dimension_10
    - geiger_sequential
    - geiger_sequential_one_rate
