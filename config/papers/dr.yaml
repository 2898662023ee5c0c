title: DR units (Kopparti and Weyde)
citation: >-
  Radha Kopparti and Tillman Weyde, “Factors for the Generalisation of Identity Relations by Neural
  Networks”.
assumed: >-
  It gives no width, loss, optimizer, rate or batch size, and does not say whether pairs repeat.

experiments:
  # Tables 1 to 7, Figures 1 and 2.
  dr_dimension:
    task: {kind: vectors, dimension: [2, 3, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100]}
    learner: {fusion: [none, early, mid]}
  dr_training_size:
    task:
      kind: vectors
      dimension: 10
      test_share: 0.5
      train_share: [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5]
    learner: {fusion: [none, early, mid]}
  dr_split:
    task: {kind: vectors, dimension: 10, test_share: [0.25, 0.2, 0.15, 0.1, 0.05]}
    learner: {fusion: [none, early, mid]}
  dr_coverage:
    task: {kind: vectors, dimension: 10, coverage: [none, one, both]}
    learner: {fusion: [none, early, mid]}
    trials: &for_no_effect 60  # the paper has 10, but two accuracies are shown alike by 59 or more
  # The cells of Table 1 between which the paper finds no difference.
  dr_dimension_ends:
    task: {kind: vectors, dimension: [2, 3, 90, 100]}
    learner: {fusion: [none]}
    trials: *for_no_effect
  dr_depth:
    task: {kind: vectors, dimension: 3}
    learner: {depth: [1, 2, 3, 4, 5], fusion: [none, early, mid]}
    trials: &many 200  # the paper has 10, but at n = 3 a trial has only four test pairs
  dr_width:
    task: {kind: vectors, dimension: 3}
    learner: {units: [10, 20, 30, 40, 50, 80, 100], fusion: [none, early, mid]}
    trials: *many
  dr_other_factors:
    task: {kind: vectors, dimension: 3, values: [binary, signed]}
    learner: {depth: [1, 5], activation: [relu, sigmoid, tanh], fusion: [none, early, mid]}
    trials: *many
  dr_other_tasks:
    task: {kind: vectors, dimension: [3, 10], relation: [comparison, digit-sum, reversal, parity]}
    learner: {fusion: [none, early, mid]}

  # Ours: the rows of Tables 1 and 7 with n ≤ 5 again, with as many trials.
  dr_small_dimension:
    task: {kind: vectors, dimension: [2, 3, 5]}
    learner: {fusion: [none, early, mid]}
    trials: *many
  dr_small_other_tasks:
    task: {kind: vectors, dimension: 3, relation: [comparison, digit-sum, reversal, parity]}
    learner: {fusion: [none, early, mid]}
    trials: *many

  # Ours: when does the plain network learn equality?
  dr_map:
    task: {kind: vectors, dimension: [3, 5, 7, 10, 30, 100]}
    learner:
      fusion: [none, early, mid]
      learning_rate: [0.001, 0.01, 0.1]
      batch_size: [1, 32, full]

  # Ours: do DR units let the identity paper's learners generalise?
  dr_alphabet:
    task: alphabet
    encoding: [one-hot, haar, distributed]
    learner: {kind: [feedforward, lstm], fusion: [none, early, mid]}
  dr_jamais_vu:
    task: {kind: digits, scenario: jamais-vu}
    encoding: [cnn-1, cnn-12]
    learner: {kind: [feedforward, lstm], fusion: [none, early, mid]}

quick:
  # Short sweeps: each shape of network or data costs a compilation.
  dr_dimension:
    task: {dimension: [3, 100], pairs: 16}
  dr_training_size:
    task: {train_share: [0.01, 0.1]}
  dr_split:
    task: {test_share: [0.25, 0.05]}
  dr_coverage:
    task: {coverage: [none, both]}
  dr_dimension_ends:
    task: {dimension: [3, 100], pairs: 16}
  dr_depth:
    learner: {depth: [1, 5]}
  dr_width:
    learner: {units: [10, 100]}
  dr_other_factors:
    learner: {depth: [1], activation: [relu, sigmoid]}
  dr_other_tasks:
    task: {dimension: [3], relation: [comparison, parity]}
  dr_small_dimension: null
  dr_small_other_tasks: null
  dr_map:
    task: {dimension: [3, 10]}
    learner: {learning_rate: [0.001, 0.01], batch_size: [32]}
  dr_alphabet:
    encoding: [one-hot]
  dr_jamais_vu:
    task: {images_per_class: 4}
    encoding: [cnn-1]

labels:
  fusion: {none: plain, early: early fusion, mid: mid fusion}
  kind: {lstm: LSTM}
  encoding: {cnn-1: CNN-1 (undertrained), cnn-12: CNN-12 (trained)}

# The paper rounds to whole percent, so "100%" is 0.995 or more, and "at most 61%" is below 0.615.
claims:
  - name: at_chance
    says: test accuracy stays near chance
    <<: &table_1
      place: Section 3.1, Table 1
      experiment: dr_dimension
      each: fusion
      measure: test_accuracy
    cells: {fusion: none}
    near: 0.5
    if_higher: >-
      It scores {test_accuracy:.1%} at {cell}. Whether it learns equality depends on the learning
      rate and batch size, which the paper does not give.
  - name: near_perfect
    says: test accuracy is near 100%
    <<: *table_1
    cells: {fusion: mid}
    near: 1
    if_lower: >-
      It scores {test_accuracy:.1%} at {cell}, and {train_accuracy:.1%} in training. We repeat no
      pair, so a dimension n has at most 2·2ⁿ to train and test on.
  - name: ceiling
    says: test accuracy never exceeds 61%
    <<: *table_1
    place: Abstract, Table 1
    cells: {fusion: none}
    below: 0.615
    if_higher: It scores {test_accuracy:.1%} at {cell}, with a rate and batch size that we assumed.
  - name: imperfect
    says: test accuracy never reaches 100%
    <<: *table_1
    cells: {fusion: early}
    below: 0.995
    if_higher: >-
      It scores {test_accuracy:.1%} at {cell}. It gets the same DR units as mid fusion, and a hidden
      layer to combine them. We cannot tell what held it back in the paper, whose code is not public.
  - name: beats_plain
    says: better than the plain network
    <<: *table_1
    cells: {fusion: early}
    above: {fusion: none}
  - name: fits
    says: training accuracy is 100%
    <<: *table_1
    place: Section 3, on the cells of Table 1
    cells: {fusion: [none, early, mid]}
    measure: train_accuracy
    above: 0.995
    if_lower: >-
      It fits {train_accuracy:.1%} of its training set at {cell}, with a rate and batch size that
      we assumed.
  - name: needs_little
    says: test accuracy is 100% from 10% of the data on
    <<: *table_1
    place: Section 3.1, Figure 1
    experiment: dr_training_size
    cells: {fusion: mid, train_share: [0.1, 0.2, 0.3, 0.4, 0.5]}
    above: 0.995
    if_lower: It scores {test_accuracy:.1%} at {cell}. We repeat no pair, which leaves fewer to train on.
  - name: split_ceiling
    says: test accuracy never exceeds 68%
    <<: &figure_2
      <<: *table_1
      place: Section 3.1, Figure 2
      experiment: dr_split
    cells: {fusion: none}
    below: 0.685
    if_higher: It scores {test_accuracy:.1%} at {cell}, with a rate and batch size that we assumed.
  - name: split_ceiling
    says: test accuracy never exceeds 72%
    <<: *figure_2
    cells: {fusion: early}
    below: 0.725
    if_higher: It scores {test_accuracy:.1%} at {cell}. We cannot tell what held it back in the paper.
  - name: depth_ceiling
    says: test accuracy never exceeds 61% at any depth
    <<: *table_1
    place: Abstract, Table 3
    experiment: dr_depth
    cells: {fusion: none}
    below: 0.615
  - name: combination_ceiling
    says: five sigmoid layers on −1/1 do not exceed 61%
    <<: *table_1
    place: Abstract, Section 3.3
    experiment: dr_other_factors
    cells: {fusion: none, values: signed, depth: 5, activation: sigmoid}
    below: 0.615

  # The paper pools two levels into a sample of 20. Ours share a trial's random draws.
  - name: low_dimension_no_effect
    says: a low dimension makes no difference
    <<: *table_1
    experiment: dr_dimension_ends
    cells: {fusion: none, dimension: [2, 3]}
    pool: dimension
    equals: {dimension: [90, 100]}
  - name: low_dimension_helps
    says: a low dimension helps (p < 0.01)
    <<: *table_1
    cells: {fusion: [early, mid], dimension: [2, 3]}
    pool: dimension
    above: {dimension: [90, 100]}
    alpha: 0.01
    if_lower: >-
      It costs {difference:.1%} of accuracy. We repeat no pair, which leaves very few to train on.
      Published accuracies at n = 3, such as 49% and 61%, cannot come from ten runs on four test
      pairs, so the paper's sets were built in another way.
  - name: coverage_no_effect
    says: coverage makes no difference
    <<: &table_2 {<<: *table_1, place: "Section 3.1, Table 2", experiment: dr_coverage}
    cells: {fusion: none, coverage: [one, both]}
    equals: {coverage: none}
  - name: coverage_helps
    says: coverage helps
    <<: *table_2
    cells: {fusion: [early, mid], coverage: [one, both]}
    above: {coverage: none}
  - name: depth_helps
    says: depth helps (p < 0.01)
    <<: *table_1
    place: Section 3.2, Table 3
    experiment: dr_depth
    cells: {fusion: [none, early, mid], depth: [4, 5]}
    pool: depth
    above: {depth: [1, 2]}
    alpha: 0.01
  - name: narrow_layer_no_effect
    says: a narrow layer makes no difference
    <<: &table_4 {<<: *table_1, place: "Section 3.2, Table 4", experiment: dr_width, pool: units}
    cells: {fusion: none, units: [10, 20]}
    equals: {units: [80, 100]}
  - name: narrow_layer_helps
    says: a narrow layer helps
    <<: *table_4
    cells: {fusion: [early, mid], units: [10, 20]}
    above: {units: [80, 100]}
  - name: activation_helps
    says: sigmoid and tanh help
    <<: *table_1
    place: Section 3.3, Table 5
    experiment: dr_other_factors
    cells: {fusion: [none, early, mid], values: binary, depth: 1, activation: [sigmoid, tanh]}
    above: {activation: relu}
  - name: signs_help
    says: inputs of −1/1 help
    <<: *table_1
    place: Section 3.3, Table 6
    experiment: dr_other_factors
    cells: {fusion: [none, early, mid], values: signed, depth: 1, activation: relu}
    above: {values: binary}

  # Table 7 names no dimension. We keep that of the four tables before it.
  - name: other_tasks_gain
    says: better than the plain network on each other task
    <<: &table_7 {<<: *table_1, place: "Section 3.4, Table 7", experiment: dr_other_tasks}
    cells: {fusion: early, dimension: 3}
    above: {fusion: none}
  - name: other_tasks_gain
    says: better than early fusion on each other task
    <<: *table_7
    cells: {fusion: mid, dimension: 3}
    above: {fusion: early}
    if_lower: >-
      It is worse by {difference:.1%} at {cell}. Early fusion gets the same DR units, and a hidden
      layer to combine them.

  # The claims of Tables 1 and 7 for n ≤ 5, as statements about our settings.
  - name: small_at_chance
    says: with our settings, test accuracy stays near chance at n ≤ 5
    <<: &small
      ours: true
      table: dr_small
      experiment: dr_small_dimension
      each: fusion
      measure: test_accuracy
    cells: {fusion: none}
    near: 0.5
    if_higher: It scores {test_accuracy:.1%} at {cell}, where it has begun to learn equality.
  - name: small_near_perfect
    says: with our settings, test accuracy is near 100% at n ≤ 5
    <<: *small
    cells: {fusion: mid}
    near: 1
    if_lower: >-
      It scores {test_accuracy:.1%} at {cell}, and {train_accuracy:.1%} in training, on very few
      pairs.
  - name: small_imperfect
    says: with our settings, test accuracy never reaches 100% at n ≤ 5
    <<: *small
    cells: {fusion: early}
    below: 0.995
  - name: small_beats_plain
    says: with our settings, better than the plain network at n ≤ 5
    <<: *small
    cells: {fusion: early}
    above: {fusion: none}
  - name: small_fits
    says: with our settings, training accuracy is 100% at n ≤ 5
    <<: *small
    cells: {fusion: [none, early, mid]}
    measure: train_accuracy
    above: 0.995
    if_lower: It fits {train_accuracy:.1%} at {cell}. With so few pairs, 20 epochs are few steps.
  - name: small_other_tasks_gain
    says: with our settings, better than the plain network on each other task at n = 3
    <<: &small_tasks {<<: *small, experiment: dr_small_other_tasks}
    cells: {fusion: early}
    above: {fusion: none}
  - name: small_other_tasks_gain
    says: with our settings, better than early fusion on each other task at n = 3
    <<: *small_tasks
    cells: {fusion: mid}
    above: {fusion: early}

  - name: dr_generalises_alphabet
    says: DR units tell YY from YZ
    <<: &ours
      ours: true
      experiment: dr_alphabet
      cells: {fusion: [early, mid]}
      each: [encoding, kind]
      measure: gap
    above: 0.1
    if_lower: >-
      The gap is {gap:.2f} at {cell}. A DR unit that no trained letter excites keeps the weights
      that it started with, and with one-hot codes Y and Z excite no other.
  - name: dr_widens_gap_alphabet
    says: DR units widen the plain network's gap
    <<: *ours
    above: {fusion: none}
  # These have a table of their own, since only they need the CNN.
  - name: dr_generalises_digits
    says: DR units tell 88 from 89
    <<: &on_digits {<<: *ours, experiment: dr_jamais_vu, table: dr_digit}
    above: 0.1
    if_lower: &nearly_one_hot >-
      The gap is {gap:.2f} at {cell}. The codes are nearly one-hot, so training hardly excites
      the DR units of 8 and 9. We have not tested that this is the cause.
  - name: dr_widens_gap_digits
    says: DR units widen the plain network's gap
    <<: *on_digits
    above: {fusion: none}
    if_lower: *nearly_one_hot

plot:
  labels:
    {none: plain, early: early fusion, mid: mid fusion, haar: Haar, lstm: LSTM,
     cnn-1: undertrained CNN, cnn-12: trained CNN,
     train_share: share of the pairs that is trained on}

figures:
  dr_fig01_training_size:
    <<: &curves
      kind: curve
      measure: [test_accuracy, train_accuracy]
      x: train_share
      x_scale: linear
      series: fusion
      percent: true
    caption: Accuracy by training size, with half of the pairs held out, beside the paper's text.
    target: dr_figure_1
    experiments: dr_training_size
    marks:
      - label: mid fusion, by the paper's text
        value: 1
        cells: {measure: test_accuracy, fusion: mid, train_share: [0.1, 0.2, 0.3, 0.4, 0.5]}
    plot: {title: "Equality, with half of the pairs held out"}
  dr_fig02_split:
    <<: *curves
    caption: Accuracy by training size, with all other pairs held out, beside the paper's text.
    target: dr_figure_2
    experiments: dr_split
    amend: papers.dr.published:add_training_share
    marks:
      - {label: "plain, published ceiling", value: 0.68, cells: {measure: test_accuracy, fusion: none}}
      - label: early fusion, published ceiling
        value: 0.72
        cells: {measure: test_accuracy, fusion: early}
    plot: {title: "Equality, with all other pairs held out"}
  dr_table01_dimension:
    <<: *curves
    caption: >-
      The share of pairs judged rightly, by the length of the vectors, beside the paper's Table 1.
      The plain network has no DR units. Early fusion joins them to the input, and mid fusion to the
      hidden layer.
    target: dr_table_1
    experiments: dr_dimension
    x: dimension
    x_scale: log
    amend: papers.dr.published:mark_table_1
    plot: {title: "Equality, by dimension"}
  dr_map:
    kind: heatmap
    caption: Where each learner stays at chance, and whether it fails to fit or to generalise.
    <<: &map {target: dr_map, experiments: dr_map, category: &further "DR units: further studies"}
    x: [batch_size, learning_rate]
    y: dimension
    panels: fusion
    columns: 1
    percent: true
    amend: papers.dr.equality_map:add_outcome
    series: outcome
    # Warm colours are at chance and cool ones are not; all five differ in grey print.
    colours:
      {identity: "#0072B2", similarity: "#A9D8F3", partial: "#F2F2F2", memorised: "#E69F00",
       not fitted: "#7A2E00"}
    plot:
      title: When does a network learn equality?
      labels:
        batch_size: batch
        learning_rate: rate
        identity: "learns identity: test and near misses ≥ 95%"
        similarity: "learns similarity: test ≥ 95%, near misses < 95%"
        partial: "in between: test above 61% and below 95%"
        memorised: "at chance, fails to generalise: test ≤ 61%, training ≥ 95%"
        not fitted: "at chance, fails to fit: test ≤ 61%, training < 95%"
  dr_alphabet_ratings: &ratings
    kind: intervals
    caption: >-
      How much higher equal pairs of unseen symbols are rated than unequal ones (the gap), without
      DR units, with them at the input (early fusion), and with them in the hidden layer (mid).
    category: *further
    target: dr_alphabet
    experiments: dr_alphabet
    measure: gap
    x: [encoding, kind]
    series: fusion
    plot: {title: "Alphabet, without and with DR units"}
  dr_jamais_vu_ratings:
    <<: *ratings
    target: dr_jamais_vu
    experiments: dr_jamais_vu
    plot: {title: "Jamais vu digits, without and with DR units"}

tables:
  dr_table01_dimension: &table
    function: papers.dr.tables:table
    caption: Our accuracies beside the published ones.
    target: dr_table_1
    experiments: dr_dimension
    options: {number: 1, title: "Equality, by dimension."}
  dr_table02_coverage:
    <<: *table
    target: dr_table_2
    experiments: dr_coverage
    options: {number: 2, title: "Equality, with the test vectors in unequal training pairs."}
  dr_table03_depth:
    <<: *table
    target: dr_table_3
    experiments: dr_depth
    options: {number: 3, title: "Equality, by the number of hidden layers."}
  dr_table04_width:
    <<: *table
    target: dr_table_4
    experiments: dr_width
    options: {number: 4, title: "Equality, by the width of the hidden layer."}
  dr_table05_activation:
    <<: *table
    target: dr_table_5
    experiments: dr_other_factors
    options: {number: 5, title: "Equality, by activation function."}
  dr_table06_representation:
    <<: *table
    target: dr_table_6
    experiments: dr_other_factors
    options: {number: 6, title: "Equality, on inputs of 0/1 and of −1/1."}
  dr_table07_other_tasks:
    <<: *table
    target: dr_table_7
    experiments: dr_other_tasks
    options: {number: 7, title: "Relations other than equality."}
  dr_small_dimension:
    <<: *table
    target: dr_small
    experiments: dr_small_dimension
    options: {number: 1, title: "Equality at small dimensions, with more trials."}
  dr_small_other_tasks:
    <<: *table
    target: dr_small
    experiments: dr_small_other_tasks
    options: {number: 7, title: "Other relations at dimension 3, with more trials."}
  dr_map:
    function: papers.dr.equality_map:table
    caption: Accuracy by dimension, batch size and learning rate, also on near misses.
    <<: *map

record:
  question: >-
    Does a plain network learn whether two bit vectors are equal, and do differential rectifier (DR)
    units, which give it |x − y|, help?
  answer:
    - says: >-
        The paper finds that a plain network stays near chance, and that DR units help. With the
        settings that we had to assume, the plain one gets anything from
        {ceiling_plain.smallest_mean:.0%} to {ceiling_plain.largest_mean:.0%} of new pairs right,
        depending on the vectors' length. DR units at its input do help: on short vectors they put
        another {small_beats_plain_early.smallest_mean:.0%} to
        {small_beats_plain_early.largest_mean:.0%} of all pairs right.
      when: {ceiling_plain: [mixed, contradicted], small_beats_plain_early: supported}
    - says: >-
        They also help a feedforward network with unseen letters in Haar or distributed codes, but
        are not enough with one-hot codes.
      when:
        dr_widens_gap_alphabet_haar_feedforward: supported
        dr_widens_gap_alphabet_distributed_feedforward: supported
        dr_generalises_alphabet_one-hot_feedforward: [contradicted, fails in most trials]
  headline:
    says: >-
      Giving a network the difference of two bit vectors helps it to learn whether they are equal,
      but with the settings that we had to assume it reaches {ceiling_plain.largest_mean:.0%}
      without that at one length of vector, where the paper reports chance.
    when: {ceiling_plain: [mixed, contradicted], small_beats_plain_early: supported}
  further:
    dr_forks: [at_chance_plain, ceiling_plain, fits_plain, imperfect_early, near_perfect_mid]
    small_at_chance_plain: at_chance_plain
    small_near_perfect_mid: near_perfect_mid
    small_imperfect_early: imperfect_early
    small_beats_plain_early: beats_plain_early
    small_fits_plain: fits_plain
    small_fits_early: fits_early
    small_fits_mid: fits_mid
    small_other_tasks_gain_early: other_tasks_gain_early
    small_other_tasks_gain_mid: other_tasks_gain_mid
  figure: dr_table01_dimension
  accuracies:
    - dr_alphabet
    - dr_coverage
    - dr_depth
    - dr_dimension
    - dr_dimension_ends
    - dr_jamais_vu
    - dr_map
    - dr_other_factors
    - dr_other_tasks
    - dr_small_dimension
    - dr_small_other_tasks
    - dr_split
    - dr_training_size
    - dr_width
  sections: [papers.dr.equality_map:record_section, papers.dr.barrier:record_section]
