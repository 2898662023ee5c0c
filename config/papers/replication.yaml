title: Identity effects on a fresh seed
citation: >-
  Our replication of claims in Simone Brugiapaglia, Matthew Liu and Paul Tupper, “Invariance,
  encodings, and generalization: learning identity effects with neural networks”, arXiv 2101.08386.

# The seed, the claims and the numbers of trials were fixed before any of this was run.
experiments:
  # Depth 2 differs from depth 1 by so much that it needs fewer trials.
  fresh_lstm_depth_2:
    <<: &lstm {seed: &seed 8386, task: alphabet, encoding: distributed}
    learner: {kind: lstm, depth: [1, 2]}
    trials: 100
  fresh_lstm_depth_3:
    <<: *lstm
    learner: {kind: lstm, depth: [1, 3]}
    trials: 1500

  fresh_orthogonal_codes:
    seed: *seed
    task: alphabet
    encoding: [one-hot, haar]
    learner: {kind: feedforward, depth: 3}
    trials: 40

quick:
  fresh_lstm_depth_2:
    learner: {units: 4}
  fresh_lstm_depth_3: null
  fresh_orthogonal_codes:
    learner: {units: 4}

claims:
  # As in identity.yaml.
  - name: depth_hurts_lstm
    says: "LSTM: depth hurts with distributed codes"
    place: Section 4.2, Figure 4
    experiment: [fresh_lstm_depth_2, fresh_lstm_depth_3]
    cells: {depth: [2, 3]}
    measure: test_loss
    above: {depth: 1}

  # The eight published bars have a mean of 0.52. Our trials put its standard error at 0.02.
  - name: unseen_letters_rated_higher
    says: "Feedforward, depth 3: unseen letters are rated above the published 0.52"
    <<: &ratings
      ours: true
      experiment: fresh_orthogonal_codes
      pool: encoding
      measure: papers.replication.measures:unseen_letter_rating
    above: 0.52
  - name: unseen_letters_rated_higher_than_sampling_explains
    says: "Feedforward, depth 3: they are rated above it by more than two of its standard errors"
    <<: *ratings
    above: 0.56

figures:
  replication_intervals:
    function: papers.replication.figure:draw
    caption: >-
      Each test's mean on the fresh seed, with the interval on which its verdict rests. The dotted
      line is what its claim needs.
    claims: replication

record:
  question: >-
    On a fresh seed, with the numbers of trials fixed beforehand: does depth hurt the LSTM, which 40
    trials leave open, and are unseen letters rated higher than the first paper shows?
  answer:
    - says: >-
        Depth does hurt the LSTM: with two or three layers its mean test loss is
        {depth_hurts_lstm.smallest_mean:.2f} to {depth_hurts_lstm.largest_mean:.2f} above that with
        one.
      when: {depth_hurts_lstm: supported, depth_hurts_lstm.tests: 2}
    - says: >-
        A three-layer feedforward network rates unseen letters higher than the paper shows, at
        {unseen_letters_rated_higher.largest_mean:.2f} against 0.52, though the paper's sampling
        error may explain that.
      when:
        unseen_letters_rated_higher: supported
        unseen_letters_rated_higher_than_sampling_explains: inconclusive
  ratings: [fresh_orthogonal_codes]
