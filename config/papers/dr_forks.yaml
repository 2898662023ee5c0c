title: What protocol gives the DR paper's numbers?
citation: >-
  Our study of what Radha Kopparti and Tillman Weyde leave out of “Factors for the Generalisation of
  Identity Relations by Neural Networks”.

# The forks, the score and the claims were fixed before any of this was run, but for the six
# specifications that are also in the DR paper's map.
experiments:
  # Seven ways to make the data, each with the same 36 ways to train the three networks.
  forks_new_pairs:
    task: {kind: vectors, dimension: 10}
    learner: &training
      fusion: [none, early, mid]
      optimizer: [adam, sgd]
      learning_rate: [0.001, 0.01, 0.1]
      loss: [cross-entropy, squared-error, double-softmax]
      init: [uniform, gaussian]
      init_std: 1
  forks_repeated_pairs:
    task: {kind: vectors, dimension: 10, test_on: any-pairs}
    learner: *training
  forks_new_vectors:
    task: {kind: vectors, dimension: 10, test_on: new-vectors}
    learner: *training
  forks_new_bit:
    task: {kind: vectors, dimension: 10, test_on: new-bit}
    learner: *training
  forks_few_pairs:
    task: {kind: vectors, dimension: 10, train_size: 100}
    learner: *training
  forks_long_vectors:
    task: {kind: vectors, dimension: 100}
    learner: *training
  forks_few_long_vectors:
    task: {kind: vectors, dimension: 100, train_size: 100}
    learner: *training

  # The map has the paper's test accuracies at rate 0.1 and batch size 1. The rest are controls.
  # A fresh seed keeps out the trials that suggested these claims.
  forks_dead_units:
    task: {kind: vectors, dimension: 100}
    learner: {fusion: [none, early, mid], learning_rate: [0.001, 0.1], batch_size: [1, 32]}
    trials: 20
    seed: 8386
  # One of those cells again: an accuracy is shown to be near 1 by 59 trials or more.
  forks_bypass:
    task: {kind: vectors, dimension: 100}
    learner: {fusion: [mid], learning_rate: 0.1, batch_size: 1}
    trials: 60
    seed: 8386

quick:
  forks_new_pairs: null
  forks_repeated_pairs: null
  forks_new_vectors: null
  forks_new_bit: null
  forks_few_pairs: null
  forks_few_long_vectors: null
  # The same six cells twice.
  forks_long_vectors:
    task: {pairs: 16}
    learner:
      optimizer: [adam]
      learning_rate: [0.001, 0.1]
      loss: [cross-entropy]
      init: [uniform]
      init_std: null
  forks_dead_units:
    task: {pairs: 16}
    seed: null
    learner: {batch_size: [1]}
  forks_bypass:
    task: {pairs: 16}
    seed: null

labels:
  fusion: {none: plain, early: early fusion, mid: mid fusion}

claims:
  - name: units_die
    says: at rate 0.1 and batch size 1, more than 90% of the hidden units are dead
    <<: &dead
      ours: true
      experiment: forks_dead_units
      cells: {fusion: [none, early, mid], learning_rate: 0.1, batch_size: 1}
      each: fusion
      measure: dead_units
    above: 0.9
  - name: high_rate_kills
    says: more units are dead than at rate 0.001
    <<: *dead
    above: {learning_rate: 0.001}
  - name: small_batch_kills
    says: more units are dead than at batch size 32
    <<: *dead
    above: {batch_size: 32}
  - name: death_explains_failure
    says: in over 80% of the trials, it fails to fit if and only if all its units are dead
    <<: *dead
    cells: {fusion: [none, early], learning_rate: 0.1, batch_size: 1}
    measure: papers.dr.forks.dead_units:explained_share
    above: 0.8
  - name: bypasses_its_units
    says: test accuracy is near 100% all the same
    <<: *dead
    experiment: forks_bypass
    cells: {fusion: mid, learning_rate: 0.1, batch_size: 1}
    measure: test_accuracy
    near: 1

figures:
  dr_forks_curve:
    function: papers.dr.forks.curve_figure:draw
    caption: >-
      Each combination of settings (a specification) is a column, with the accuracies that it gives
      above and its settings below. They run from the nearest to the paper's Table 1 to the furthest.
    <<: &curve
      target: dr_forks_curve
      any_of: &forks
        - forks_new_pairs
        - forks_repeated_pairs
        - forks_new_vectors
        - forks_new_bit
        - forks_few_pairs
        - forks_long_vectors
        - forks_few_long_vectors
      # Nine differences from the paper: test accuracy, training accuracy and the SD of the test
      # accuracy, for each network. The distance is their root mean square, and a specification
      # matches if none is larger than this.
      options: {margin: 0.05}

tables:
  dr_forks_curve:
    function: papers.dr.forks.specifications:table
    caption: Every specification's accuracies, and its distance from the paper's.
    <<: *curve
  dr_forks_dead_units:
    function: papers.dr.forks.dead_units:table
    caption: The hidden units that no training pair activates, beside the accuracy.
    experiments: forks_dead_units

record:
  question: >-
    Which of the settings that the DR paper leaves out would give its numbers: chance for the plain
    network, 65% with DR units at the input and 100% with them in the hidden layer, all with a
    perfect fit in training?
  answer:
    - says: None of the {dr_forks_curve.rows} combinations that we tried gives them all.
      when: {dr_forks_curve.matches: 0, dr_forks_curve.rows: 252}
    - says: >-
        A high learning rate does hold the plain network back, by killing its hidden units, but in
        most trials it then fails to fit its training set too.
      when:
        units_die_plain: &holds [supported, holds in most trials]
        high_rate_kills_plain: supported
        death_explains_failure_plain: *holds
  figure: dr_forks_curve
  accuracies: *forks
  sections: papers.dr.forks.specifications:record_section
