title: Rich and lazy learning (Tong and Pehlevan)
citation: >-
  William L. Tong and Cengiz Pehlevan, “Learning richness modulates equality reasoning in neural
  networks”, Cognitive Computational Neuroscience (2025), arXiv:2503.09781.
assumed: >-
  We assume that Gaussian weights of the same variance can stand in for its truncated ones, and one
  test set for a fresh one at each evaluation.
published: papers/tong/published.csv

experiments:
  tong_symbols:
    task:
      kind: alphabet
      train_symbols: [2, 3, 4, 5, 8]
      unequal_ratio: all-balanced
      held_out: 512                 # 1,024 test pairs
    encoding: {kind: gaussian, dimension: 256}
    learner:
      units: 1024
      bias: false
      init_std: 0.03125
      input_init_std: 0.0275        # the SD of N(0, 1/1024) when it is cut at 2 SD
      richness: [16, 1.0e-5]        # rich, at √dimension, and lazy
      optimizer: sgd
      learning_rate: 0.1
      batch_size: 128
      steps_per_epoch: 1000
      epochs: 25
      checkpoints: 1
    trials: 10

quick:
  tong_symbols:
    task: {train_symbols: [5], held_out: 64}
    learner: {steps_per_epoch: 100, epochs: 3}

# The paper names no threshold. 0.9 is the one from which every study here says "generalises".
claims:
  - name: rich_beats_lazy
    says: A rich network generalises better than a lazy one from the same symbols
    <<: &abstract {place: Abstract, measure: best_test_accuracy}
    cells: {richness: 16}
    above: {richness: 1.0e-5}
  - name: rich_needs_few
    says: A rich network generalises from a few symbols, here 5 or 8
    <<: *abstract
    cells: {richness: 16, train_symbols: [5, 8]}
    above: 0.9
  - name: lazy_needs_many
    says: A lazy network does not generalise from a few symbols
    <<: *abstract
    cells: {richness: 1.0e-5}
    below: 0.9
  - name: rich_beats_lazy_at_the_end
    says: A rich network also does better when no checkpoint is chosen on test data
    ours: true
    measure: test_accuracy
    cells: {richness: 16}
    above: {richness: 1.0e-5}

figures:
  tong_by_symbols:
    kind: curve
    <<: &by_symbols
      caption: >-
        Accuracy on pairs of new symbols by the number of training symbols, for rich and lazy
        networks, beside the authors' formula for a rich one.
      target: tong_by_symbols
      experiments: tong_symbols
    measure: [test_accuracy, best_test_accuracy]
    amend: papers.tong.by_symbols:add_marks
    x: symbols
    x_scale: log
    series: network
    plot:
      title: Rich and lazy networks
      labels:
        network: ""
        symbols: training symbols
        accuracy: accuracy on new symbols
        test_accuracy: after the last step
        best_test_accuracy: best checkpoint, chosen on test data

tables:
  tong_by_symbols:
    function: papers.tong.by_symbols:table
    <<: *by_symbols

record:
  question: >-
    From how few symbols does a network learn equality, if training reshapes its hidden features,
    and if it hardly moves them (a lazy network)?
  answer:
    - says: >-
        In most trials, five are enough for a network that learns features (a rich one), which on
        average gets {rich_needs_few.smallest_mean:.0%} of the pairs of new symbols right. A lazy
        one gets at most {lazy_needs_many.largest_mean:.0%} with the few symbols that we tried,
        where chance is 50%.
      when:
        rich_needs_few: &holds [supported, holds in most trials]
        lazy_needs_many: *holds
        rich_beats_lazy: supported
  headline:
    says: >-
      Five training symbols are usually enough to learn equality ({rich_needs_few.smallest_mean:.0%}
      right on new ones) if training reshapes a network's hidden features, and not if it hardly
      moves them.
    when: {rich_needs_few: *holds, lazy_needs_many: *holds}
  figure: tong_by_symbols
  accuracies: tong_symbols
