title: Why an undertrained CNN helps
citation: >-
  Our own study, of what Brugiapaglia, Liu and Tupper (arXiv 2101.08386) say of their digit
  experiments and do not test.

# All but the reasons (`if_lower`) was fixed before any result.
# Six CNNs are the fewest that can settle a claim.
experiments:
  undertrained_codes:
    task: digits
    encoding:
      - &epoch_1 {kind: cnn, epoch: 1, run: [1, 2, 3, 4, 5, 6]}
      - &epoch_12 {<<: *epoch_1, epoch: 12}
      - {<<: *epoch_12, name: cnn-12 (entropy of cnn-1), temperature: cnn-1}
      - {<<: *epoch_1, hide_held_out: true}
    learner: &both {kind: [feedforward, lstm]}
    trials: 12
  undertrained_unseen:
    task: {kind: digits, held_out: ["8", "9"], encoder_sees_held_out: false}
    encoding: *epoch_1
    learner: *both
    trials: 12
  undertrained_sgd:
    task: digits
    encoding: [*epoch_1, *epoch_12]
    learner:  # chosen on training loss alone
      - {kind: feedforward, optimizer: sgd, learning_rate: 1, epochs: 1000}
      - {kind: lstm, optimizer: sgd, learning_rate: 3, epochs: 400, batch_size: 100}
    trials: 12
  undertrained_noise:
    task: digits
    encoding: {kind: noisy-one-hot, noise: [0, 0.03, 0.1, 0.3]}
    learner: *both
    trials: 20

quick:
  undertrained_codes:
    task: &few {kind: digits, images_per_class: 4}
    encoding: {kind: cnn, epoch: 1, hide_held_out: [false, true]}
    learner: &fast {kind: feedforward, learning_rate: 0.01}
  undertrained_unseen: null
  undertrained_sgd: null
  undertrained_noise:
    task: *few
    encoding: {noise: [0, 0.1]}
    learner: *fast

labels:
  kind: {feedforward: feedforward, lstm: LSTM}

# Six CNNs allow one test in a family, so each learner and snapshot is a claim of its own.
claims:
  - name: epoch_1_helps
    says: epoch 1 gives a wider gap than epoch 12
    <<: &over_cnns
      ours: true
      experiment: undertrained_codes
      cells: {kind: &kinds [feedforward, lstm], encoding: cnn-1}
      each: kind
      unit: run
    above: {encoding: cnn-12}
  - name: epoch_1_helps_on_probes
    says: epoch 1 gives a wider gap than epoch 12 on the paper's probes
    <<: *over_cnns
    measure: gap
    above: {encoding: cnn-12}

  - name: softening_helps
    says: softening epoch 12 to the entropy of epoch 1 widens the gap
    <<: *over_cnns
    cells: &softened {kind: *kinds, encoding: cnn-12 (entropy of cnn-1)}
    above: {encoding: cnn-12}
  - name: softening_suffices
    says: at the same entropy, epoch 12 does as epoch 1 does
    <<: *over_cnns
    cells: *softened
    near: {encoding: cnn-1}

  - name: hiding_hurts
    says: hiding 8 and 9 from the codes of 0 to 7 narrows the gap
    <<: *over_cnns
    cells: &hidden {kind: *kinds, encoding: cnn-1 (held-out classes hidden)}
    below: {encoding: cnn-1}
  - name: hiding_leaves_nothing
    says: with 8 and 9 hidden, epoch 1 does not generalise
    <<: *over_cnns
    cells: *hidden
    near: 0
  - name: never_seeing_helps
    says: a CNN that never saw 8 and 9 gives a wider gap than one that did
    <<: *over_cnns
    experiment: undertrained_unseen
    above: {experiment: undertrained_codes}
    if_lower: >-
      Its gap is {held_out_gap:.2f} on pairs of different images, and {gap:.2f} on the paper's probes,
      whose equal pairs are one image twice. Two images of an unseen digit probably get unlike codes.

  - name: noise_helps
    says: independent noise on one-hot codes widens the gap
    <<: &over_trials
      ours: true
      experiment: undertrained_noise
      cells: {kind: *kinds, encoding: [noisy-one-hot-0.03, noisy-one-hot-0.1, noisy-one-hot-0.3]}
      each: kind
      above: {encoding: noisy-one-hot-0}
  - name: noise_helps_on_probes
    says: independent noise on one-hot codes widens the gap on the paper's probes
    <<: *over_trials
    measure: gap

  - name: sgd_is_like_adam
    says: SGD gives the gap that Adam gives
    <<: *over_cnns
    experiment: undertrained_sgd
    cells: &snapshots {kind: *kinds, encoding: [cnn-1, cnn-12]}
    each: [kind, encoding]
    near: {experiment: undertrained_codes}
    if_lower: >-
      SGD's gap is {held_out_gap:.2f}, though it fits {train_accuracy:.1%} of the training pairs. The
      weights that read 8 and 9 probably get tiny gradients, which Adam scales up and SGD does not.
  - name: adam_fits
    says: Adam fits the training pairs
    <<: &fits
      <<: *over_cnns
      cells: *snapshots
      each: [kind, encoding]
      measure: train_accuracy
      above: 0.98
  - name: sgd_fits
    says: SGD fits the training pairs
    <<: *fits
    experiment: undertrained_sgd

figures:
  undertrained_conditions:
    kind: intervals
    caption: >-
      How much higher equal pairs of the unseen digits are rated than unequal ones (the gap), for
      each way to encode them. A dot is one CNN's mean over its trials or, without a CNN, one trial.
    <<: &conditions
      target: undertrained_conditions
      any_of: &all [undertrained_codes, undertrained_unseen, undertrained_sgd, undertrained_noise]
    measure: held_out_gap
    amend: papers.undertrained.conditions:add_condition
    x: condition
    series: over
    panels: kind
    unit: run
    horizontal: true
    plot:
      title: Which codes generalise to 8 and 9
      labels:
        {condition: "", feedforward: Feedforward, lstm: LSTM, held_out_gap: gap on pairs of 8s and 9s,
         CNNs: "over CNNs (a dot for each)", trials: "over trials (a dot for each)"}

tables:
  undertrained_conditions:
    function: papers.undertrained.conditions:table
    caption: Each condition's gaps, and how well its networks fit.
    <<: *conditions

record:
  question: >-
    The first paper finds that networks do better on unseen digits, 8 and 9, if a barely trained
    image classifier (a CNN) encodes them. Is that because its outputs are noisy, or because images
    of 0 to 7 put some probability on 8 and 9, and does it hold for every CNN and optimizer?
  answer:
    - says: >-
        With such a CNN, the probability that images of 0 to 7 put on 8 and 9 matters: both kinds
        of network do worse when it is hidden. For a feedforward network, mere noise on one-hot
        codes helps too.
      when:
        hiding_hurts_feedforward: supported
        hiding_hurts_lstm: supported
        noise_helps_feedforward: supported
    - says: >-
        But our CNNs leave open whether an undertrained one is better than a trained one at all,
        and the feedforward network's result depends on the optimizer.
      when:
        epoch_1_helps_feedforward: inconclusive
        epoch_1_helps_lstm: inconclusive
        sgd_is_like_adam_feedforward_cnn-1: [contradicted, fails in most trials]
  figure: undertrained_conditions
  ratings: *all
