# The identity paper's theorems, and their limits. The experiments are ours.
title: Theory
citation: >-
  Simone Brugiapaglia, Matthew Liu and Paul Tupper, “Invariance, encodings, and generalization:
  learning identity effects with neural networks”, arXiv 2101.08386.

experiments:
  # With one-hot, Haar and distributed codes, these are the depth-1 cells of Figures 1 and 3.
  theory_codes:
    task: alphabet
    encoding:
      - one-hot
      - haar
      - {kind: blend, mix: [0.1, 0.2, 0.3, 0.4, 0.6]}
      - distributed
      - adversarial
    learner: {kind: [feedforward, lstm]}
  theory_adam:
    task: alphabet
    encoding: [one-hot, haar]
    learner: {optimizer: adam, learning_rate: 0.001, epochs: 500}
  theory_scale:
    task: alphabet
    trials: 100
    learner: {kind: [feedforward, lstm], input_init_std: [0.05, 0.25, 0.5, 1.0], epochs: 1000}
  theory_scale_sgd:
    task: alphabet
    trials: 100
    learner:
      kind: lstm
      input_init_std: [0.05, 0.25, 0.5, 1.0]
      optimizer: sgd
      learning_rate: 0.5
      epochs: 2000

quick:
  theory_codes:
    encoding: [one-hot, haar, {kind: blend, mix: 0.3}, distributed, adversarial]
    learner: {kind: feedforward, learning_rate: 1.0}
  theory_scale:
    learner: {kind: feedforward, input_init_std: [0.05, 1.0]}
  theory_scale_sgd:
    learner: {input_init_std: [0.05, 1.0]}

# Theorems 1 to 3 have exact checks only.
claims:
  - name: theorem_4
    says: "Theorem 4: under SGD, an orthogonal swap leaves a feedforward network no gap"
    place: Section 2.1, and Section 3.2 for α and β
    experiment: [theory_codes, theory_scale]
    cells: {kind: feedforward, encoding: [one-hot, haar, adversarial]}
    measure: gap
    equals: 0
  - name: theorem_5
    says: "Theorem 5: under SGD, an orthogonal swap leaves a recurrent network no gap"
    place: Section 2.2
    experiment: theory_scale_sgd
    measure: gap
    equals: 0
    if_higher: >-
      At {cell} the gap is {gap:.3f}. The proof swaps one position of a pair whose halves share
      their weights, and holds only for a swap at both.
  - name: theorem_6
    says: "Theorem 6: under Adam, a signed permutation leaves a feedforward network no gap"
    place: Appendix
    experiment: theory_adam
    cells: {encoding: one-hot}
    measure: gap
    equals: 0
  - name: haar_adam_feedforward
    says: "Beyond the theorems: under Adam, Haar codes leave a feedforward network no gap"
    place: Section 5
    experiment: theory_adam
    cells: {encoding: haar}
    measure: gap
    equals: 0
    if_higher: The gap is {gap:.3f}. The proof for Adam needs a signed permutation, which Haar codes lack.

jobs: papers.theory.jobs  # the exact checks

plot:
  labels:
    {lstm: LSTM, sgd: SGD, adam: Adam, haar: Haar, prediction: "",
     gap: "probe gap: (YY + ZZ − YZ − ZY) / 2"}

figures:
  theory_input_scale:
    <<: &curve {kind: curve, measure: gap, series: [learner, optimizer], x_scale: linear}
    caption: >-
      How much higher equal pairs of unseen letters are rated than unequal ones (the gap), by the
      size of the initial weights. Theorem 5 as printed allows the LSTM no gap at any size. The
      feedforward network, which Theorem 4 covers, is the control.
    target: theory
    experiments: [theory_scale_sgd, theory_scale]
    x: input_init_std
    plot:
      title: "One-hot codes: the gap against the scale of the input weights"
      labels: {input_init_std: SD of the initial input weights (the paper's is 0.05)}
  theory_haar_adam:
    <<: &by_trial
      kind: intervals
      measure: gap
      x: [encoding, learner, optimizer, prediction]
      amend: papers.theory.figures:add_prediction
    caption: >-
      The gap of a feedforward network that Adam has trained. Theorem 6 rules one out with one-hot
      codes, but not with Haar codes.
    target: theory
    experiments: theory_adam
    reads: theory_adam/theory.csv
    cells: {learner: feedforward, encoding: [one-hot, haar]}
    plot: {title: Orthogonal codes with Adam}
  theory_adversarial:
    <<: *by_trial
    caption: >-
      The same trained networks, probed with the letters Y and Z and with vectors α and β that are
      orthogonal to every training letter.
    target: theory
    experiments: theory_codes
    reads: theory_codes/theory.csv
    cells: {learner: feedforward, encoding: [distributed, adversarial]}
    plot: {title: "Adversarial examples: α and β in place of Y and Z"}
  theory_span_share:
    <<: *curve
    caption: The gap as the codes move along a straight line from one-hot to distributed.
    target: theory
    experiments: theory_codes
    reads: theory_codes/theory.csv
    cells: {encoding: [one-hot, blend, distributed]}
    measure: [gap, papers.theory.figures:share_in_span]
    amend: papers.theory.figures:add_mix
    x: mix
    plot:
      title: From one-hot to distributed codes
      labels:
        mix: mix, from one-hot (0) to distributed (1)
        share_in_span: share of the novel vectors in the span of the training ones

tables:
  theory_coverage:
    function: theory.coverage_tables:overview
    caption: The theorem that covers each cell, or the assumption that fails, beside its gap.
    target: theory
    any_of: [theory_codes, theory_adam, theory_scale, theory_scale_sgd]
    file: theory.csv
  theory_claims:
    function: papers.theory.theorems:verdicts
    caption: One verdict for each theorem, and for what the paper concludes beyond them.
    target: theory
    claims: theory
    reads: tables/theory_checks.csv
  theory_claim_tests:
    function: reporting.claim_tables:evidence
    caption: The tests over trials behind each verdict.
    target: theory
    claims: theory

record:
  question: >-
    Brugiapaglia, Liu and Tupper prove that some learners cannot tell equal from unequal pairs of
    unseen symbols. Do their theorems hold on real networks, and where do they end?
  answer:
    - says: >-
        The theorems on feedforward networks hold, in exact checks on real training runs. The one
        on recurrent networks is false as printed: it allows an LSTM no preference for equal pairs
        of unseen symbols, and with large initial weights we find one of up to
        {theorem_5.largest_mean:.2f} under its optimizer, SGD. A learned rule would give 1.
      when: {theorem_4: supported, theorem_6: supported, theorem_5: contradicted}
    - says: >-
        Just outside the theorems, with the Adam optimizer and Haar codes, a feedforward network
        has one too, of {haar_adam_feedforward.largest_mean:.2f}.
      when: {haar_adam_feedforward: contradicted}
  headline:
    says: >-
      The published theorems that explain this failure hold for feedforward networks, but the one
      for recurrent networks is false as printed: it allows them no preference for equal pairs, and
      they have a small one.
    when: {theorem_4: supported, theorem_6: supported, theorem_5: contradicted}
  figure: theory_input_scale
  ratings: [theory_codes, theory_adam, theory_scale, theory_scale_sgd]
  sections: papers.theory.theorems:record_section
