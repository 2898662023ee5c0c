title: Identity rules in a prompt (Yang et al.)
citation: >-
  Yukang Yang and others, “Emergent symbolic mechanisms support abstract reasoning in large language
  models”, ICML (2025), arXiv:2502.20332.
assumed: We assume that its curve pools ABA and ABB equally, over about 2,000 prompts.
published: papers/yang/published.csv

experiments:
  yang_curve:
    task: {kind: in-context, pattern: both, shots: 10, prompts: 30}
    learner: &gpt2
      kind: language-model
      model: openai-community/gpt2
      revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e
    trials: 40
  yang_rules:
    task: {kind: in-context, pattern: [ABA, ABB], shots: 10, prompts: 5}
    learner:
      - {<<: *gpt2, name: GPT-2}
      - name: DistilGPT2
        kind: language-model
        model: distilbert/distilgpt2
        revision: 2290a62682d06624634c1f46a6ad5be0f47f38aa
        parameters: 82000000
      - name: SmolLM2
        kind: language-model
        model: HuggingFaceTB/SmolLM2-135M
        revision: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
        parameters: 135000000
    trials: 40

quick:
  yang_curve: {task: {shots: 3, prompts: 4}}
  yang_rules: {task: {shots: 3, prompts: 2}}

claims:
  - name: gpt2_falls_short
    says: GPT-2 does not master the rules, even from ten examples
    place: Its repository's figure of further models
    experiment: yang_curve
    measure: test_accuracy
    below: 0.9
  # Ours were written down before any model had been run on either rule.
  - name: heeds_the_examples
    says: Over both rules, the model chooses the right symbol more often than a fixed position would
    <<: &ours {ours: true, experiment: yang_rules, each: kind, measure: choice_accuracy}
    pool: pattern
    above: 0.5
  - name: follows_each_rule
    says: The model chooses the right symbol more often than not, for ABA and for ABB
    <<: *ours
    above: 0.5
  - name: prefers_the_first_symbol
    says: By forced choice, the model does better on ABA than on ABB
    <<: *ours
    cells: {pattern: ABA}
    above: {pattern: ABB}
    if_lower: It prefers the second symbol.
  - name: aba_is_answered_more_often
    says: The model's exact answer is right more often for ABA than for ABB
    <<: *ours
    measure: test_accuracy
    cells: {pattern: ABA}
    above: {pattern: ABB}

plot:
  labels:
    epoch: examples in the prompt
    kind: ""
    pattern: ""
    test_accuracy: exact answer
    choice_accuracy: forced choice

figures:
  yang_rules:
    kind: curve
    caption: Each rule apart, by the exact answer and by forced choice between the line's symbols.
    target: yang_by_rule
    experiments: yang_rules
    measure: [test_accuracy, choice_accuracy]
    x: epoch
    series: pattern
    panels: kind
    columns: 2
    plot: {title: "ABA and ABB apart", range: {accuracy: [-0.03, 1.03]}}

record:
  question: Does a small language model follow ABA and ABB in a prompt, or prefer a position?
  answer:
    - says: >-
        GPT-2 follows the rules in part. After the examples, its answer is exactly right for
        {gpt2_falls_short.smallest_mean:.0%} of the prompts. Made to choose between the line's two
        symbols, it takes the right one for {heeds_the_examples_GPT-2.smallest_mean:.0%}, where a
        fixed position would get 50%.
      when:
        gpt2_falls_short: supported
        heeds_the_examples_GPT-2: supported
    - says: It also prefers a position, the second, and so does better on ABB than on ABA.
      when: {prefers_the_first_symbol_GPT-2: contradicted}
    - says: >-
        The more recent SmolLM2 follows both rules, and makes the right choice for
        {heeds_the_examples_SmolLM2.smallest_mean:.0%}.
      when: {follows_each_rule_SmolLM2: supported, heeds_the_examples_SmolLM2: supported}
    - says: Of the ten published values, {yang_agreement.agrees} agree with ours.
      when: {yang_agreement.rows: 10}
  figure: yang_rules
  accuracies: yang_rules
  protocol: |
    The published values are those of the smallest GPT-2, read to about 0.002 from a figure in the
    authors' repository, `yukang123/LLMSymbMech`. They seem to rest on 2,000 prompts of both rules,
    and we give them the binomial standard error of that number. Ours rest on 1,200 prompts. With
    both errors, a difference has a standard error of at most 0.018, and each tolerance is more than
    twice that of its difference.

    - One pass over eleven lines gives all ten of our values, so their errors are not independent.
      An `epoch` is a number of examples.
    - We compute in float32, and the authors in bfloat16.
    - An answer that spells the right symbol in several tokens counts as wrong here.
    - The rules apart, the forced choice and the two further models are our additions, with 200
      prompts for each model and rule. Both rules get the same symbols.
