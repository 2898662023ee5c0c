title: Emergent symbols (Webb, Sinha and Cohen)
citation: >-
  Taylor Webb, Ishan Sinha and Jonathan Cohen, “Emergent Symbols through Binding in External
  Memory”, arXiv 2012.14601.
assumed: >-
  It does not name its font, so our glyphs are others. We also assumed Adam's ε of 10⁻⁸.
published: papers/webb/published.csv

experiments:
  webb_same_different_95: &all_four
    task: {kind: alphabet, unequal_ratio: all-balanced, train_symbols: 5, held_out: 95}
    encoding: glyphs
    trials: 10
    learner:
      - {kind: esbn, context_norm: true, epochs: 100}
      - {kind: esbn, context_norm: false, learning_rate: 0.00005, epochs: 100}
      - {kind: transformer, context_norm: [true, false], epochs: 100}
  webb_same_different_98:
    <<: *all_four
    task: {kind: alphabet, unequal_ratio: all-balanced, train_symbols: 2, held_out: 98}
    trials: 30  # they have 10, but a mean is shown above 0.9 by 29 or more, and near chance by 14

  # A trial of the ESBN takes minutes on these. Six are the fewest that can speak for most trials.
  webb_match_to_sample: &normalised
    task: &match {kind: match-to-sample, train_symbols: 5, held_out: 95, probe_size: 24}
    encoding: glyphs
    trials: 6
    learner: &both {kind: [esbn, transformer], context_norm: [true], epochs: 200}
  webb_distribution_of_three:
    <<: *normalised
    task: &distribution {<<: *match, kind: distribution-of-three}
    learner: {<<: *both, epochs: 150}
  webb_identity_rules:
    <<: *normalised
    task: &rules {<<: *match, kind: identity-rules, train_size: 8640}
    learner: {kind: [esbn, transformer], context_norm: [true]}  # 50 and 150 epochs
    trials: 1

  webb_match_to_sample_unnormalised: &unnormalised
    task: *match
    encoding: glyphs
    trials: 1
    learner:
      - &esbn {kind: esbn, context_norm: false, learning_rate: 0.00005, epochs: 200}
      - &transformer {kind: transformer, context_norm: false, epochs: 200}
  webb_distribution_of_three_unnormalised:
    <<: *unnormalised
    task: *distribution
    learner: [{<<: *esbn, epochs: 150}, {<<: *transformer, epochs: 150}]
  webb_identity_rules_unnormalised:
    <<: *unnormalised
    task: *rules
    learner: [{<<: *esbn, epochs: 50}, {<<: *transformer, epochs: 150}]

quick:
  # Each task and learner costs a compilation, so only the smallest task is kept.
  webb_same_different_95: null
  webb_same_different_98:
    learner:
      - {kind: [esbn, transformer], context_norm: [true], epochs: 100}
  webb_match_to_sample: null
  webb_distribution_of_three: null
  webb_identity_rules: null
  webb_match_to_sample_unnormalised: null
  webb_distribution_of_three_unnormalised: null
  webb_identity_rules_unnormalised: null

labels:
  kind: {esbn: ESBN, transformer: Transformer}

# Identity rules have too few trials for a verdict, and are in the agreement table only.
claims:
  - name: from_five_symbols
    says: it learns same/different from five symbols, to over 90% on the others
    place: Table 15
    experiment: webb_same_different_95
    each: kind
    cells: {kind: [esbn, transformer], context_norm: true}
    measure: test_accuracy
    above: 0.9
  - name: from_two_symbols_esbn
    says: The ESBN learns same/different from two symbols, to over 90% on the others
    place: Table 15
    experiment: webb_same_different_98
    cells: {kind: esbn, context_norm: true}
    measure: test_accuracy
    above: 0.9
  - &esbn_learns
    name: esbn_learns_match_to_sample
    says: The ESBN learns match to sample from five symbols, to over 90% on the others
    place: Table 16
    experiment: webb_match_to_sample
    cells: {kind: esbn, context_norm: true}
    measure: test_accuracy
    above: 0.9
  - <<: *esbn_learns
    name: esbn_learns_distribution_of_three
    says: The ESBN learns distribution of three from five symbols, to over 90% on the others
    place: Table 17
    experiment: webb_distribution_of_three
  - &at_chance
    name: transformer_fails_from_two_symbols
    says: The Transformer stays within 10 points of chance on same/different from two symbols
    place: Table 15
    experiment: webb_same_different_98
    cells: {kind: transformer, context_norm: true}
    measure: test_accuracy
    near: 0.5
    margin: 0.1
  - <<: *at_chance
    name: transformer_fails_match_to_sample
    says: The Transformer stays within 10 points of chance on match to sample from five symbols
    place: Table 16
    experiment: webb_match_to_sample
  - <<: *at_chance
    name: transformer_fails_distribution_of_three
    says: The Transformer stays within 10 points of chance on distribution of three from five symbols
    place: Table 17
    experiment: webb_distribution_of_three
    near: 0.25
  - name: esbn_beats_transformer
    says: From two symbols, the ESBN generalises better than the Transformer
    place: Table 15
    experiment: webb_same_different_98
    cells: {kind: esbn, context_norm: true}
    measure: test_accuracy
    above: {kind: transformer}

  # Their Table 9 shows this with the convolutional encoder only.
  - name: normalisation_helps
    says: context normalisation helps on same/different from five symbols
    ours: true
    experiment: webb_same_different_95
    each: kind
    cells: {kind: [esbn, transformer], context_norm: true}
    pool: learning_rate
    measure: test_accuracy
    above: {context_norm: false}

figures:
  webb_accuracy:
    kind: intervals
    caption: >-
      Accuracy on the symbols that were withheld from training, of 100 in all, for each task. Context
      normalisation standardises each feature over the items of one problem.
    any_of: &all
      - webb_same_different_95
      - webb_same_different_98
      - webb_match_to_sample
      - webb_match_to_sample_unnormalised
      - webb_distribution_of_three
      - webb_distribution_of_three_unnormalised
      - webb_identity_rules
      - webb_identity_rules_unnormalised
    x: kind
    series: context_norm
    panels: [task, held_out]
    columns: 5
    bars: true
    plot:
      title: Accuracy on withheld symbols, with a frozen random encoder
      labels:
        {esbn: ESBN, transformer: Transformer, true: context normalisation, false: none,
         alphabet: same/different, match-to-sample: match to sample, identity-rules: identity rules,
         distribution-of-three: distribution of three, held_out: withheld}

record:
  question: >-
    Does a network that sees only how items resemble each other learn a rule from five symbols, where
    a Transformer does not?
  answer:
    - says: >-
        With context normalisation, that network (the ESBN) learns three rules from five symbols,
        and in most trials gets over 90% right on new ones. A Transformer learns the simplest rule,
        same or different, from five symbols too. From two it falls behind, and gets wrong
        {esbn_beats_transformer.largest_mean:.0%} more of all problems than the ESBN does.
      when:
        from_five_symbols_esbn: &holds [supported, holds in most trials]
        esbn_learns_match_to_sample: *holds
        esbn_learns_distribution_of_three: *holds
        from_five_symbols_transformer: *holds
        esbn_beats_transformer: supported
  figure: webb_accuracy
  accuracies: *all
