title: Identity effects (Brugiapaglia, Liu and Tupper)
citation: >-
  Simone Brugiapaglia, Matthew Liu and Paul Tupper, “Invariance, encodings, and generalization:
  learning identity effects with neural networks”, arXiv 2101.08386.

experiments:
  # Figures 1 to 4.
  alphabet_feedforward:
    task: alphabet
    encoding: [one-hot, haar, distributed]
    learner: {kind: feedforward, depth: [1, 2, 3]}
  alphabet_lstm:
    task: alphabet
    encoding: [one-hot, haar, distributed]
    learner: {kind: lstm, depth: [1, 2, 3]}

  # Figures 7 to 10, and their déjà vu counterparts.
  jamais_vu_feedforward:
    task: {kind: digits, scenario: jamais-vu}
    encoding: [cnn-1, cnn-12]
    learner: {kind: feedforward, depth: [1, 2, 3]}
  jamais_vu_lstm:
    task: {kind: digits, scenario: jamais-vu}
    encoding: [cnn-1, cnn-12]
    learner: {kind: lstm, depth: [1, 2, 3]}
  deja_vu_feedforward:
    task: {kind: digits, scenario: deja-vu}
    encoding: [cnn-1, cnn-97]
    learner: {kind: feedforward, depth: [1, 2, 3]}
  deja_vu_lstm:
    task: {kind: digits, scenario: deja-vu}
    encoding: [cnn-1, cnn-97]
    learner: {kind: lstm, depth: [1, 2, 3]}

quick:
  # Larger steps, so that 120 epochs show some learning.
  alphabet_feedforward:
    learner: {learning_rate: 0.5}
  jamais_vu_feedforward:
    learner: {learning_rate: 0.01}
    task: {images_per_class: 4}
  jamais_vu_lstm:
    task: {images_per_class: 4}
  # The deeper networks would only be compiled a second time.
  deja_vu_feedforward:
    learner: {learning_rate: 0.01, depth: [1]}
    task: {images_per_class: 4}
  deja_vu_lstm:
    learner: {depth: [1]}
    task: {images_per_class: 4}

labels:
  kind: {feedforward: feedforward, lstm: LSTM}

claims:
  - name: orthogonal_codes_fail
    <<: &orthogonal
      says: with one-hot and Haar codes, YY cannot be told from YZ
      each: kind
      measure: gap
      equals: 0
    place: Sections 4.2 and 5, Figure 1
    experiment: alphabet_feedforward
    cells: {kind: feedforward, encoding: [one-hot, haar]}
  - name: orthogonal_codes_fail
    <<: *orthogonal
    place: Sections 4.2 and 5, Figure 3
    experiment: alphabet_lstm
    cells: {kind: lstm, encoding: [one-hot, haar]}
    if_higher: At {cell} the gap is {gap:.2f}. No theorem that holds rules out a gap for an LSTM.
  - name: distributed_codes_generalise
    says: distributed codes partly generalise
    place: Section 4.2, Figures 1 and 3
    experiment: [alphabet_feedforward, alphabet_lstm]
    cells: {kind: [feedforward, lstm], encoding: distributed}
    each: kind
    measure: gap
    above: 0.1
  - name: distributed_codes_lower_loss_feedforward
    says: "Feedforward: distributed codes have the lower test loss"
    place: Section 4.2, Figure 2
    experiment: alphabet_feedforward
    cells: {encoding: [one-hot, haar]}
    measure: test_loss
    above: {encoding: distributed}
  - name: distributed_codes_lower_loss_lstm
    says: "LSTM of depth 1: distributed codes have the lower test loss"
    place: Section 4.2, Figure 4
    experiment: alphabet_lstm
    cells: {encoding: [one-hot, haar], depth: 1}
    measure: test_loss
    above: {encoding: distributed}
  - name: depth_hurts_lstm
    says: "LSTM: depth hurts with distributed codes"
    place: Section 4.2, Figure 4
    experiment: alphabet_lstm
    cells: {encoding: distributed, depth: [2, 3]}
    measure: test_loss
    above: {depth: 1}

  - name: undertrained_cnn_widens_gap
    says: an undertrained CNN helps to tell 88 from 89
    place: Section 4.3, Figures 7 and 9
    <<: &undertrained
      experiment: [jamais_vu_feedforward, jamais_vu_lstm]
      cells: {kind: [feedforward, lstm], encoding: cnn-1}
      each: kind
      measure: gap
    above: {encoding: cnn-12}
  - name: undertrained_cnn_lowers_loss
    says: an undertrained CNN gives the lower test loss
    place: Section 4.3, Figures 8 and 10
    <<: *undertrained
    measure: test_loss
    below: {encoding: cnn-12}
  - name: deja_vu_harder_trained
    says: déjà vu is harder than jamais vu with the trained CNN
    place: Section 4.3, on the two scenarios
    <<: *undertrained
    cells: {kind: [feedforward, lstm], encoding: cnn-12}
    above: {experiment: &deja_vu [deja_vu_feedforward, deja_vu_lstm], encoding: cnn-97}
  - name: deja_vu_harder_undertrained
    says: déjà vu is harder than jamais vu with the undertrained CNN
    place: Section 4.3, on the two scenarios
    <<: *undertrained
    above: {experiment: *deja_vu}
    if_lower: >-
      Déjà vu is easier, by {difference:.2f} at {cell}. After one epoch the CNN has had little
      chance to encode its training images differently from others.
  - name: new_images_handled
    says: new images of known digits are handled
    place: Section 4.3, Figures 7 and 9
    <<: *undertrained
    cells: {kind: [feedforward, lstm], encoding: [cnn-1, cnn-12]}
    measure: new_images_gap
    above: 0.8  # the paper says "extremely well", and gives no number

jobs: papers.identity.jobs  # Figures 5 and 6

plot:
  labels: {cnn-1: undertrained CNN, cnn-12: trained CNN, cnn-97: trained CNN}
  range: {rating: [-0.03, 1.03]}

figures:
  fig01_alphabet_feedforward_ratings: &ratings
    kind: intervals
    measure: rating
    x: probe
    series: label
    panels: [encoding, depth]
    bars: true
    colours: {well formed: C0, ill formed: C3}
    amend: papers.identity.published:mark_rating
    caption: >-
      How well formed the trained network finds each probe, for each code and number of layers.
      One that has learned the rule rates equal pairs 1, and unequal ones 0. Bars are
      means with their 95% intervals, dots single trials, and diamonds the published means.
    target: figure_1
    experiments: alphabet_feedforward
    plot: {title: "Alphabet, feedforward"}
  fig02_alphabet_feedforward_loss: &loss
    kind: curve
    measure: test_loss
    x: epoch
    series: encoding
    panels: depth
    caption: >-
      How far the ratings of the probes are from right (the test loss) during training, for each
      code and number of layers. Lower is better. Lines are means, with their 95% intervals.
    target: figure_2
    experiments: alphabet_feedforward
    plot: {title: "Alphabet, feedforward"}
  fig03_alphabet_lstm_ratings:
    <<: *ratings
    target: figure_3
    experiments: alphabet_lstm
    plot: {title: "Alphabet, LSTM"}
  fig04_alphabet_lstm_loss:
    <<: *loss
    target: figure_4
    experiments: alphabet_lstm
    plot: {title: "Alphabet, LSTM"}
  fig07_digits_feedforward_ratings:
    <<: *ratings
    target: figure_7
    experiments: jamais_vu_feedforward
    plot: {title: "Jamais vu digits, feedforward"}
  fig08_digits_feedforward_loss:
    <<: *loss
    target: figure_8
    experiments: jamais_vu_feedforward
    plot: {title: "Jamais vu digits, feedforward"}
  fig09_digits_lstm_ratings:
    <<: *ratings
    target: figure_9
    experiments: jamais_vu_lstm
    plot: {title: "Jamais vu digits, LSTM"}
  fig10_digits_lstm_loss:
    <<: *loss
    target: figure_10
    experiments: jamais_vu_lstm
    plot: {title: "Jamais vu digits, LSTM"}
  deja_vu_feedforward_ratings:
    <<: *ratings
    target: deja_vu_figure_7
    experiments: deja_vu_feedforward
    plot: {title: "Déjà vu digits, feedforward"}
  deja_vu_feedforward_loss:
    <<: *loss
    target: deja_vu_figure_8
    experiments: deja_vu_feedforward
    plot: {title: "Déjà vu digits, feedforward"}
  deja_vu_lstm_ratings:
    <<: *ratings
    target: deja_vu_figure_9
    experiments: deja_vu_lstm
    plot: {title: "Déjà vu digits, LSTM"}
  deja_vu_lstm_loss:
    <<: *loss
    target: deja_vu_figure_10
    experiments: deja_vu_lstm
    plot: {title: "Déjà vu digits, LSTM"}
  agreement_with_published_ratings:
    function: papers.identity.agreement_figure:draw
    caption: Our mean rating against the published one, for every bar.
    <<: &agreement
      target: agreement
      any_of: &all
        - alphabet_feedforward
        - alphabet_lstm
        - jamais_vu_feedforward
        - jamais_vu_lstm
        - deja_vu_feedforward
        - deja_vu_lstm

tables:
  identity_agreement:
    function: papers.identity.agreement:bars_table
    caption: Every published bar beside ours, and whether the two agree.
    <<: *agreement
  identity_agreement_summary:
    function: papers.identity.agreement:summary_table
    caption: The error and correlation on novel probes, against sampling alone and swapped controls.
    <<: *agreement
  identity_loss_curves:
    function: papers.identity.loss_curves:table
    caption: Whether the mean loss curves lie in the order that the paper's text gives.
    target: agreement
    any_of: [alphabet_feedforward, alphabet_lstm, jamais_vu_feedforward, jamais_vu_lstm]

record:
  question: >-
    Can a network that has learned to tell AA from AB do the same for symbols that it never saw,
    and how does that depend on their encoding?
  answer:
    - says: >-
        As the paper says, it depends on the vectors that stand for the symbols. If they are all at
        right angles (one-hot or Haar codes), a feedforward network usually cannot tell a new pair
        YY from YZ. If they overlap (distributed codes), both it and an LSTM partly can:
        the former rates equal pairs {distributed_codes_generalise_feedforward.smallest_mean:.2f} to
        {distributed_codes_generalise_feedforward.largest_mean:.2f} higher, on a scale from 0 to 1.
      when:
        orthogonal_codes_fail_feedforward: &holds [supported, holds in most trials]
        distributed_codes_generalise_feedforward: supported
        distributed_codes_generalise_lstm: supported
    - says: >-
        The paper also says that handwritten digits generalise better when a barely trained image
        classifier encodes them, which our trials neither establish nor refute.
      when:
        undertrained_cnn_widens_gap_feedforward: [inconclusive, supported]
        undertrained_cnn_widens_gap_lstm: inconclusive
  headline:
    says: >-
      Whether a plain network carries “these two are the same” over to new symbols depends on the
      vectors that stand for them: it usually cannot if they are all at right angles, and partly can
      if they overlap.
    when:
      orthogonal_codes_fail_feedforward: *holds
      distributed_codes_generalise_feedforward: supported
  further:
    theory: [orthogonal_codes_fail_feedforward, orthogonal_codes_fail_lstm]
    replication: depth_hurts_lstm
    undertrained: [undertrained_cnn_widens_gap_feedforward, undertrained_cnn_widens_gap_lstm]
  figure: fig01_alphabet_feedforward_ratings
  ratings: *all
  sections: [papers.identity.agreement:record_section, papers.identity.loss_curves:record_section]
