title: The codes of pretrained image models
citation: >-
  Our own study, which asks the digit question of Brugiapaglia, Liu and Tupper (arXiv 2101.08386) of
  DINOv2 (Oquab et al., arXiv 2304.07193) and ResNet-50 (He et al., arXiv 1512.03385).

# The settings and the claims were fixed before any image of an 8 or a 9 was embedded.
experiments:
  image_models_digits:
    task: digits
    encoding:
      - &dinov2
        name: DINOv2
        kind: image-model
        model: facebook/dinov2-small
        revision: ed25f3a31f01632728cabb09d1542f84ab7b0056
        exemplars: 50
        centre: true
        normalise: true
      - &resnet
        <<: *dinov2
        name: ResNet-50
        model: microsoft/resnet-50
        revision: 34c2154c194f829b11125337b98c8f5f9965ff19
    learner: {kind: [feedforward, cosine], learning_rate: 0.03, epochs: 30}
    trials: 30

quick:
  image_models_digits:
    task: {kind: digits, symbols: ["0", "1", "2", "8", "9"], images_per_class: 4}
    encoding: [{<<: *dinov2, exemplars: 6}, {<<: *resnet, exemplars: 6}]

labels:
  kind: {feedforward: feedforward, cosine: cosine threshold}

# Every held-out pair is of two different images, where the first paper's probe 88 is one twice.
claims:
  - name: network_tells_new_images
    says: the network tells equal from unequal pairs of new images of 0 to 7
    <<: &network
      ours: true
      cells: {kind: feedforward, encoding: &models [DINOv2, ResNet-50]}
      each: encoding
    measure: new_images_gap
    above: 0.1
  - name: network_tells_88_from_89
    says: the network rates 88 above 89, on different images of a digit
    <<: *network
    measure: held_out_gap
    above: 0.1
  - name: network_falls_short
    says: the network's accuracy on pairs of 8s and 9s stays below 90%
    <<: *network
    measure: test_accuracy
    below: 0.9
  - name: cosine_tells_88_from_89
    says: the cosine ranks 88 above 89, on different images of a digit
    <<: &cosine
      <<: *network
      cells: {kind: cosine, encoding: *models}
      measure: test_auc
    above: 0.55
  - name: cosine_beats_network
    says: the cosine ranks pairs of 8s and 9s better than the network does
    <<: *cosine
    above: {kind: feedforward}
  - name: dinov2_beats_resnet
    says: DINOv2's codes rank pairs of 8s and 9s better than ResNet-50's
    ours: true
    cells: {kind: [feedforward, cosine], encoding: DINOv2}
    each: kind
    measure: test_auc
    above: {encoding: ResNet-50}

figures:
  image_models_accuracy:
    kind: intervals
    caption: >-
      Accuracy on pairs of new images of the trained digits, and on pairs of different images of the
      held-out 8 and 9. A dot is one trial.
    target: image_models_accuracy
    experiments: image_models_digits
    measure: [new_images_accuracy, test_accuracy]
    x: encoding
    series: kind
    plot:
      title: Same digit or not, from an image model's codes
      labels:
        encoding: ""
        kind: ""
        new_images_accuracy: new images of 0 to 7
        test_accuracy: images of 8 and 9

record:
  question: >-
    Do the codes of DINOv2 and ResNet-50 let a feedforward network tell 88 from 89, on different
    images of a digit, and does it do better than a threshold on their cosine?
  answer:
    - says: >-
        On pairs of the unseen digits 8 and 9, the network's accuracy is
        {network_falls_short_DINOv2.smallest_mean:.0%} with DINOv2's codes and
        {network_falls_short_ResNet-50.smallest_mean:.0%} with ResNet-50's, where chance is 50%.
        Neither lets it solve the task.
      when: {network_falls_short_DINOv2: supported, network_falls_short_ResNet-50: supported}
    - says: >-
        A plain cosine ranks those pairs better than the network does with DINOv2's codes, and not
        with ResNet-50's.
      when: {cosine_beats_network_DINOv2: supported, cosine_beats_network_ResNet-50: contradicted}
  figure: image_models_accuracy
  accuracies: image_models_digits
  protocol: >-
    The first paper's jamais vu task and its network of depth 1, with a frozen model in place of its
    CNN. Each trial draws from one pool of 50 test images of each digit, so the verdicts speak for
    that pool. Either model may have seen handwritten digits. The codes are centred on the pool's
    images of 0 to 7, and scaled to length 1, which raised the cosine's training accuracy from 70%
    to 76% with DINOv2 and from 74% to 77% with ResNet-50. To save time, Adam takes 30 steps at a
    rate of 0.03, and not 1,000 at 0.001. Of 0.003, 0.01 and 0.03, that rate gave the least training
    loss, and fitted every training pair. Both choices were made on one training set, and the claims
    were declared, before any image of an 8 or a 9 was embedded.
