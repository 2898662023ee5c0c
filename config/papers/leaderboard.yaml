# Every learner on the same tasks and codes, with the same budget.
title: Leaderboard
citation: The comparison is ours. docs/learners.md credits each learner to its authors.

experiments:
  leaderboard_same: &same
    trials: 8
    task: &pairs
      kind: templates
      positive: [AA]
      negative: [AB]
      train_symbols: 32
      validation_symbols: 16
      held_out: 16
      train_strings: 256
      strings: 64
      near_miss: 0.1
    encoding:
      - &one_hot_codes {name: one-hot, kind: one-hot, dimension: 64}
      - {name: haar, kind: haar, dimension: 64}
      - {name: distributed, kind: distributed, dimension: 64, active: 8}  # the paper has 3 of 26
      - &gaussian {name: gaussian, kind: gaussian, dimension: 64}
      - name: words
        kind: pretrained
        model: sentence-transformers/all-MiniLM-L6-v2
        revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
        centre: true
        components: 64
        normalise: true
    contest: &budget {optimizer: adam, learning_rate: [0.005, 0.01], batch_size: 32, epochs: 30}
    learner:
      - {name: feedforward, units: 64}
      - {name: feedforward + DR early, units: 64, fusion: early}
      - {name: feedforward + DR mid, units: 64, fusion: mid}
      - {name: feedforward + ERBP, units: 384, weight_prior: l2}  # the fewest that three items allow
      - {name: feedforward + norm, units: 64, context_norm: true}
      - {name: LSTM, kind: lstm, units: 64, dropout: 0}
      - &transformer
        name: Transformer
        kind: transformer
        encoder: linear
        encoder_units: 64
        units: 64
        heads: 4
        readout_units: 64
      - {<<: *transformer, name: Transformer + identity, identity: both}
      - {<<: *transformer, name: Transformer + norm, context_norm: true}
      - &esbn {name: ESBN, kind: esbn, encoder: linear, encoder_units: 64, units: 64, key_units: 64}
      - {<<: *esbn, name: ESBN + norm, context_norm: true}
      - &corelnet {name: CoRelNet, kind: corelnet, encoder: linear, encoder_units: 64, units: 64}
      - {<<: *corelnet, name: CoRelNet + norm, context_norm: true}
      - name: relation net
        kind: relation-net
        encoder: linear
        encoder_units: 64
        units: 64
        relation_units: 64
        readout_units: 64
      - {name: Siamese, kind: siamese, units: 64}
      - {name: Abstractor, kind: "../examples/abstractor.py:build"}
  leaderboard_aba:
    <<: *same
    task: &triples {<<: *pairs, positive: [ABA], negative: [ABB]}
  # With the Gaussian cells above, these make the curve over the number of symbols.
  leaderboard_same_symbols:
    <<: *same
    task: {<<: *pairs, train_symbols: [4, 8, 16]}
    encoding: [*gaussian]
  leaderboard_aba_symbols:
    <<: *same
    task: {<<: *triples, train_symbols: [4, 8, 16]}
    encoding: [*gaussian]
  # Two of the cells above with more trials, since "no gap" takes 29. They are in no ranking.
  leaderboard_same_barrier: &barrier
    trials: 30
    task: *pairs
    encoding: [*one_hot_codes]
    learner: {<<: *budget, kind: feedforward, units: 64}
    select: [learning_rate]
  leaderboard_aba_barrier: {<<: *barrier, task: *triples}

quick:
  leaderboard_same: &quick
    encoding: [*one_hot_codes, *gaussian]
    contest: {epochs: 6}
    learner:
      - {name: feedforward, units: 64}
      - {name: feedforward + DR early, units: 64, fusion: early}
      - {name: feedforward + norm, units: 64, context_norm: true}
  leaderboard_same_symbols: {<<: *quick, task: {train_symbols: [4]}, encoding: [*gaussian]}
  leaderboard_aba: null
  leaderboard_aba_symbols: null
  leaderboard_same_barrier: {trials: 8, learner: {epochs: 6}}
  leaderboard_aba_barrier: null

# These were written before any held-out result was seen, and their reasons after.
claims:
  # Which learners break the one-hot barrier?
  - &one_hot
    name: standard_networks_stop
    says: With one-hot codes, the LSTM, the Transformer and the relation net stay below 90%
    ours: true
    experiment: [leaderboard_same, leaderboard_aba]
    cells: {encoding: one-hot, kind: [LSTM, Transformer, relation net]}
    measure: test_accuracy
    below: 0.9
  - <<: *one_hot
    name: dr_units_stop
    says: With one-hot codes, a feedforward network stays below 90% with DR units
    cells: {encoding: one-hot, kind: [feedforward + DR early, feedforward + DR mid]}
  - <<: *one_hot
    name: erbp_and_context_norm_stop
    says: With one-hot codes, a feedforward network stays below 90% with ERBP or context norm
    cells: {encoding: one-hot, kind: [feedforward + ERBP, feedforward + norm]}
  - name: barrier_holds
    says: With one-hot codes, the plain feedforward network has no gap, as Theorem 6 says
    ours: true
    experiment: [leaderboard_same_barrier, leaderboard_aba_barrier]
    near: 0
  - name: shared_comparers_break_through
    says: With one-hot codes, the ESBN, CoRelNet and the Siamese network exceed 90%
    ours: true
    experiment: [leaderboard_same, leaderboard_aba]
    cells: {encoding: one-hot, kind: [ESBN, CoRelNet, Siamese]}
    measure: test_accuracy
    above: 0.9
    if_lower: >-
      With {cell}, the AUC is {test_auc:.2f}. Where that is 1, the learner orders the unseen strings
      rightly, and its threshold does not carry over to them.
  - name: identity_terms_help
    says: With one-hot codes, identity terms raise the Transformer's held-out accuracy
    ours: true
    experiment: [leaderboard_same, leaderboard_aba]
    cells: {encoding: one-hot, kind: Transformer + identity}
    measure: test_accuracy
    above: {kind: Transformer}

  # Which learn identity, and which only similarity?
  - &gaussian_pairs
    name: comparers_generalise
    says: On Gaussian pairs, DR units, ERBP, the ESBN, CoRelNet and the Siamese network exceed 90%
    ours: true
    experiment: leaderboard_same
    cells: &comparers
      encoding: gaussian
      kind: [feedforward + DR early, feedforward + DR mid, feedforward + ERBP, ESBN, CoRelNet, Siamese]
    measure: test_accuracy
    above: 0.9
  - name: comparers_learn_similarity
    says: On near misses of those pairs, the same learners stay below 75%
    ours: true
    experiment: leaderboard_same
    cells: *comparers
    measure: near_miss_accuracy
    below: 0.75
  - <<: *gaussian_pairs
    name: context_norm_learns_identity
    says: On those near misses, every learner with context norm exceeds 90%
    cells:
      encoding: gaussian
      kind: [feedforward + norm, Transformer + norm, ESBN + norm, CoRelNet + norm]
    measure: near_miss_accuracy
    if_lower: >-
      Context norm makes a near miss look like any unequal pair. With {cell}, those too are
      classified at only {test_accuracy:.0%}.

  # Is context normalisation a DR unit in disguise?
  - name: context_norm_generalises_like_dr
    says: On held-out pairs, context norm does for a feedforward network what early DR units do
    ours: true
    experiment: leaderboard_same
    cells: {kind: feedforward + norm}
    measure: test_accuracy
    near: {kind: feedforward + DR early}
    if_lower: >-
      With {cell}, the AUC is {test_auc:.2f} and the accuracy {test_accuracy:.0%}: it is the
      threshold that does not carry over to unseen symbols.
  - name: context_norm_is_sharper_than_dr
    says: On near misses, context norm does better than early DR units, except with one-hot codes
    ours: true
    experiment: leaderboard_same
    cells: {kind: feedforward + norm, encoding: [haar, distributed, gaussian, words]}
    measure: near_miss_accuracy
    above: {kind: feedforward + DR early}

figures:
  leaderboard:
    function: papers.leaderboard.figure:draw
    caption: >-
      Every learner on unseen symbols, in the order of its mean held-out accuracy over all tasks and
      codes. In a near miss, two different items are a tenth as far apart as usual; context norm
      undoes that by construction. An AUC of 1 beside an accuracy at chance means that the pairs are
      in the right order, and all on one side of the threshold.
    <<: &ranking
      target: leaderboard_ranking
      experiments: leaderboard_same
      any_of: [leaderboard_aba, leaderboard_same_symbols, leaderboard_aba_symbols]
      file: theory.csv

tables:
  leaderboard:
    <<: *ranking
    function: papers.leaderboard.tables:ranking
    caption: The ranking, with near misses, the symbols needed, the theory and the cost.
  leaderboard_cells:
    <<: *ranking
    function: papers.leaderboard.tables:cells
    caption: Every learner on every task, code and number of symbols.

record:
  question: >-
    Given the same data and tuning, which learners carry a rule over to new symbols even with
    one-hot codes, and do they learn that items are the same, or only that they are similar?
  answer:
    - says: >-
        With one-hot codes, three learners that are built to compare items (the ESBN, CoRelNet and a
        Siamese network) usually get over 90% on new symbols, in
        {shared_comparers_break_through.supported} of {shared_comparers_break_through.tests} pairings
        of learner and task. An LSTM, a plain Transformer, a relation net and DR units usually do not.
      when:
        shared_comparers_break_through: [mixed, supported, holds in most trials]
        shared_comparers_break_through.supported: [4, 5, 6]
        standard_networks_stop: &holds [supported, holds in most trials]
        dr_units_stop: *holds
    - says: >-
        But what the three, and DR units, learn is “similar” and not “same”: when two unequal
        random vectors are close, they get at most {comparers_learn_similarity.largest_mean:.0%}
        right on average. Normalising each input's items together (context norm) does better there
        than DR units.
      when: {comparers_learn_similarity: *holds, context_norm_is_sharper_than_dr: supported}
  headline:
    says: >-
      Networks that are built to compare their inputs usually generalise where standard ones fail,
      but unless small differences are magnified for them they learn only “similar”: asked whether
      two close vectors are the same, they average at most
      {comparers_learn_similarity.largest_mean:.0%} right, where chance is 50%.
    when:
      shared_comparers_break_through: [mixed, supported, holds in most trials]
      shared_comparers_break_through.supported: [4, 5, 6]
      standard_networks_stop: *holds
      comparers_learn_similarity: *holds
  table: leaderboard
  accuracies: [leaderboard_same, leaderboard_aba, leaderboard_same_symbols, leaderboard_aba_symbols]
