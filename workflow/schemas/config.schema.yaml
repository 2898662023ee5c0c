# Written by tools/config_reference.py.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Cnn:
    additionalProperties: false
    properties:
      learning_rate:
        default: 1.0
        description: Adadelta's step size. The paper prints 0.001, and its authors ran 1.
        exclusiveMinimum: 0
        type: number
      rho:
        default: 0.95
        description: Adadelta's decay of its running means.
        exclusiveMaximum: 1
        minimum: 0
        type: number
      epsilon:
        default: 1.0e-07
        description: Adadelta's guard against division by zero, which also sizes its first steps.
        exclusiveMinimum: 0
        type: number
      batch_size:
        default: 128
        description: Images per step. An epoch's last batch takes what is left.
        maximum: 4096
        minimum: 1
        type: integer
      train_images:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Use only the first so many training images; all if left out.
      test_images:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Use only the first so many test images; all if left out.
      epochs:
        default: 100
        description: Length of the run whose history is plotted. An encoding `cnn-N` needs only N epochs.
        maximum: 10000
        minimum: 1
        type: integer
    type: object
  Criteria:
    additionalProperties: false
    properties:
      alpha:
        default: 0.05
        description: The significance level of each family of tests.
        exclusiveMinimum: 0
        maximum: 0.5
        type: number
      rating_margin:
        default: 0.1
        description: Ratings closer than this count as equivalent.
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        type: number
      accuracy_margin:
        default: 0.05
        description: Accuracies (0 to 1) closer than this count as equivalent.
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        type: number
      loss_margin:
        default: 0.1
        description: Test losses closer than this count as equivalent.
        exclusiveMinimum: 0
        type: number
      smallest_rating_effect:
        default: 0.02
        description: A claimed difference in ratings must be shown to exceed this.
        exclusiveMaximum: 1
        minimum: 0
        type: number
      smallest_accuracy_effect:
        default: 0.005
        description: A claimed difference in accuracy or AUC must be shown to exceed this.
        exclusiveMaximum: 1
        minimum: 0
        type: number
      smallest_loss_effect:
        default: 0.02
        description: A claimed difference in loss must be shown to exceed this.
        minimum: 0
        type: number
      generalises_from:
        default: 0.9
        description: The accuracy on a balanced held-out set that "generalises" must be shown to exceed.
        exclusiveMaximum: 1
        exclusiveMinimum: 0.5
        type: number
    type: object
  Look:
    additionalProperties: false
    properties:
      labels:
        additionalProperties:
          type: string
        description: Words in place of a setting's name, one of its values, a probe or a measure.
        type: object
      size:
        anyOf:
        - maxItems: 2
          minItems: 2
          prefixItems:
          - maximum: 30
            minimum: 2
            type: number
          - maximum: 30
            minimum: 2
            type: number
          type: array
        - type: 'null'
        default: null
        description: Width and height in inches. Several rows of panels get at least the height that they
          need.
      range:
        anyOf:
        - maxItems: 2
          minItems: 2
          prefixItems:
          - type: number
          - type: number
          type: array
        - additionalProperties:
            maxItems: 2
            minItems: 2
            prefixItems:
            - type: number
            - type: number
            type: array
          type: object
        description: 'The ends of the measure''s axis, as `[0.4, 1]`, or of each axis by what it shows,
          as

          `{accuracy: [0.4, 1], epoch: [0, 50]}`.'
      style:
        anyOf:
        - type: string
        - additionalProperties:
            type: string
          type: object
        description: 'A Matplotlib style, laid over ours: its name, its file, or its settings.'
      svg:
        default: false
        description: Whether to write SVG beside PDF and PNG.
        type: boolean
    type: object
  Scale:
    additionalProperties: false
    description: Caps that shrink every experiment, for a trial run.
    properties:
      label:
        default: ''
        description: Printed on every figure and table, to say that it is not the real thing.
        type: string
      trials:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: No experiment gets more trials.
      epochs:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: No learner gets more epochs.
    type: object
  Learner:
    type: object
    properties:
      name:
        type: string
      kind:
        anyOf:
        - type: string
        - type: array
          items:
            type: string
        - const: language-model
          type: string
        - type: array
          items:
            const: language-model
            type: string
      optimizer:
        description: All follow Keras's update rules.
        anyOf:
        - enum:
          - sgd
          - adam
          - adamw
          type: string
        - type: array
          items:
            enum:
            - sgd
            - adam
            - adamw
            type: string
      learning_rate:
        description: The step size.
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: array
          items:
            exclusiveMinimum: 0
            type: number
      beta_1:
        description: Adam's decay of the first moment.
        anyOf:
        - exclusiveMaximum: 1
          minimum: 0
          type: number
        - type: array
          items:
            exclusiveMaximum: 1
            minimum: 0
            type: number
      beta_2:
        description: Adam's decay of the second moment. 1 would zero the bias correction, and so every
          step.
        anyOf:
        - exclusiveMaximum: 1
          minimum: 0
          type: number
        - type: array
          items:
            exclusiveMaximum: 1
            minimum: 0
            type: number
      epsilon:
        description: Adam's guard against division by zero.
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: array
          items:
            exclusiveMinimum: 0
            type: number
      weight_decay:
        description: Each step of AdamW shrinks every weight and bias by this share, times the learning
          rate.
        anyOf:
        - minimum: 0
          type: number
        - type: array
          items:
            minimum: 0
            type: number
      loss:
        description: 'What training minimises in a task of yes or no: the rating''s cross-entropy or squared
          error,

          or the cross-entropy after a second softmax. Held-out losses stay cross-entropies.'
        anyOf:
        - enum:
          - cross-entropy
          - squared-error
          - double-softmax
          type: string
        - type: array
          items:
            enum:
            - cross-entropy
            - squared-error
            - double-softmax
            type: string
      penalty:
        description: 'On every weight matrix, not on biases: the sum of absolute values, or of squares.'
        anyOf:
        - enum:
          - none
          - l1
          - l2
          type: string
        - type: array
          items:
            enum:
            - none
            - l1
            - l2
            type: string
      penalty_strength:
        description: The factor of the penalty in the loss.
        anyOf:
        - minimum: 0
          type: number
        - type: array
          items:
            minimum: 0
            type: number
      class_weights:
        description: '`balanced` gives every class the same total weight in the training loss. A number
          is the

          weight of a well-formed example, against 1 for an ill-formed one. If left out, it is `balanced`

          where one of yes and no has over twice the training examples of the other.'
        anyOf:
        - anyOf:
          - enum:
            - none
            - balanced
            type: string
          - exclusiveMinimum: 0
            type: number
        - type: array
          items:
            anyOf:
            - enum:
              - none
              - balanced
              type: string
            - exclusiveMinimum: 0
              type: number
      epochs:
        description: 'Passes over the training set. If left out: the kind''s default, or more where that
          makes too

          few steps.'
        anyOf:
        - maximum: 1000000
          minimum: 1
          type: integer
        - type: array
          items:
            maximum: 1000000
            minimum: 1
            type: integer
      batch_size:
        description: 'Examples per step, reshuffled every epoch, or `full`. A default of `full` becomes
          256 for a

          larger training set, except where a paper defines it.'
        anyOf:
        - anyOf:
          - minimum: 1
            type: integer
          - const: full
            type: string
        - type: array
          items:
            anyOf:
            - minimum: 1
              type: integer
            - const: full
              type: string
      steps_per_epoch:
        description: An epoch is so many batches, each drawn afresh with replacement, and no longer a
          pass.
        anyOf:
        - anyOf:
          - maximum: 10000
            minimum: 1
            type: integer
          - type: 'null'
        - type: array
          items:
            anyOf:
            - maximum: 10000
              minimum: 1
              type: integer
            - type: 'null'
      first_examples:
        description: 'A growing training set: the first epoch passes over only so many examples.'
        anyOf:
        - anyOf:
          - minimum: 1
            type: integer
          - type: 'null'
        - type: array
          items:
            anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
      added_examples:
        description: Each further epoch passes over the examples so far and so many more, until none is
          left.
        anyOf:
        - anyOf:
          - minimum: 1
            type: integer
          - type: 'null'
        - type: array
          items:
            anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
      checkpoints:
        description: 'The epochs after which accuracy is taken, besides the last: a list, or n for every
          n-th. If

          left out, 1, 2, 3, 5, 7, 10, 15, 20, 30 and so on.'
        anyOf:
        - anyOf:
          - items:
              exclusiveMinimum: 0
              type: integer
            type: array
          - exclusiveMinimum: 0
            type: integer
          - type: 'null'
        - type: array
          items:
            anyOf:
            - items:
                exclusiveMinimum: 0
                type: integer
              type: array
            - exclusiveMinimum: 0
              type: integer
            - type: 'null'
      early_stopping:
        description: Keep the weights of the checkpoint with the lowest validation loss, not the last
          ones.
        anyOf:
        - type: boolean
        - type: array
          items:
            type: boolean
      context_norm:
        description: Standardise each feature over the items of an example, with a learned gain and bias.
        anyOf:
        - type: boolean
        - type: array
          items:
            type: boolean
      context_window:
        description: Normalise each run of so many items on its own; all items together if left out.
        anyOf:
        - anyOf:
          - minimum: 2
            type: integer
          - type: 'null'
        - type: array
          items:
            anyOf:
            - minimum: 2
              type: integer
            - type: 'null'
      encoder:
        description: 'What every item passes through first: a frozen ReLU layer, a trained embedding,
          three

          trained ReLU layers, or nothing.'
        anyOf:
        - enum:
          - random
          - linear
          - mlp
          - none
          type: string
        - type: array
          items:
            enum:
            - random
            - linear
            - mlp
            - none
            type: string
      encoder_units:
        description: The length of an encoded item. The layers of `mlp` have 4, 2 and 1 times as many
          units.
        anyOf:
        - maximum: 4096
          minimum: 1
          type: integer
        - type: array
          items:
            maximum: 4096
            minimum: 1
            type: integer
      output:
        description: 'For yes or no: one sigmoid unit, or a two-way softmax.'
        anyOf:
        - enum:
          - sigmoid
          - softmax
          type: string
        - type: array
          items:
            enum:
            - sigmoid
            - softmax
            type: string
      units:
        description: Of the hidden layer on the similarities.
        anyOf:
        - maximum: 4096
          minimum: 1
          type: integer
        - type: array
          items:
            maximum: 4096
            minimum: 1
            type: integer
      causal:
        description: Compare each item only with itself and those before it, as the authors' code does.
        anyOf:
        - type: boolean
        - type: array
          items:
            type: boolean
      key_units:
        description: The length of a key.
        anyOf:
        - maximum: 4096
          minimum: 1
          type: integer
        - type: array
          items:
            maximum: 4096
            minimum: 1
            type: integer
      weight_prior:
        description: 'ERBP: penalise the first layer''s distance from weights that give x − y and y −
          x.'
        anyOf:
        - enum:
          - none
          - l2
          - l1
          type: string
        - type: array
          items:
            enum:
            - none
            - l2
            - l1
            type: string
      prior_strength:
        description: The factor of that distance in the loss.
        anyOf:
        - minimum: 0
          type: number
        - type: array
          items:
            minimum: 0
            type: number
      depth:
        description: Hidden layers.
        anyOf:
        - maximum: 32
          minimum: 1
          type: integer
        - type: array
          items:
            maximum: 32
            minimum: 1
            type: integer
      bias:
        description: False leaves out every bias, the output's too.
        anyOf:
        - type: boolean
        - type: array
          items:
            type: boolean
      fusion:
        description: DR units |x − y|, joined to the input (early) or to the first hidden layer (mid).
        anyOf:
        - enum:
          - none
          - early
          - mid
          type: string
        - type: array
          items:
            enum:
            - none
            - early
            - mid
            type: string
      dropout:
        description: Share of each hidden layer's outputs that is dropped, afresh at every time step.
        anyOf:
        - exclusiveMaximum: 1
          minimum: 0
          type: number
        - type: array
          items:
            exclusiveMaximum: 1
            minimum: 0
            type: number
      init:
        description: 'Initial weights and biases: Gaussian with `init_std`, uniform in ±1/√fan-in, or
          uniform in

          ±√(6/(fan-in + fan-out)).'
        anyOf:
        - enum:
          - gaussian
          - uniform
          - glorot
          type: string
        - type: array
          items:
            enum:
            - gaussian
            - uniform
            - glorot
            type: string
      init_std:
        description: SD of the Gaussian initial weights and biases.
        anyOf:
        - minimum: 0
          type: number
        - type: array
          items:
            minimum: 0
            type: number
      input_init_std:
        description: SD of the initial weights that multiply the input; `init_std` if left out.
        anyOf:
        - anyOf:
          - minimum: 0
            type: number
          - type: 'null'
        - type: array
          items:
            anyOf:
            - minimum: 0
              type: number
            - type: 'null'
      activation:
        description: Of the feedforward network's hidden layers.
        anyOf:
        - enum:
          - relu
          - sigmoid
          - tanh
          type: string
        - type: array
          items:
            enum:
            - relu
            - sigmoid
            - tanh
            type: string
      richness:
        description: 'γ: the output is its change since the start, over γ, and SGD''s rate is `learning_rate`
          × γ².

          A small γ makes learning lazy.'
        anyOf:
        - anyOf:
          - exclusiveMinimum: 0
            type: number
          - type: 'null'
        - type: array
          items:
            anyOf:
            - exclusiveMinimum: 0
              type: number
            - type: 'null'
      model:
        description: A folder, or else a name on the Hugging Face Hub. Its weights must be safetensors.
        anyOf:
        - minLength: 1
          type: string
        - type: array
          items:
            minLength: 1
            type: string
      revision:
        description: 'A branch, tag or commit on the Hub. Default: `main`, as this machine last fetched
          it.'
        anyOf:
        - anyOf:
          - type: string
          - type: 'null'
        - type: array
          items:
            anyOf:
            - type: string
            - type: 'null'
      parameters:
        description: About how many it has. This only sizes its jobs' time and memory.
        anyOf:
        - minimum: 1
          type: integer
        - type: array
          items:
            minimum: 1
            type: integer
      gates:
        description: 'The LSTM''s gate function: clip(0.2 x + 0.5, 0, 1), or the logistic function.'
        anyOf:
        - enum:
          - piecewise
          - sigmoid
          type: string
        - type: array
          items:
            enum:
            - piecewise
            - sigmoid
            type: string
      forget_bias:
        description: Whether the LSTM's forget-gate biases start at 1, or like the other biases.
        anyOf:
        - enum:
          - one
          - random
          type: string
        - type: array
          items:
            enum:
            - one
            - random
            type: string
      cell_activation:
        description: Of the LSTM's candidate and of its cell state.
        anyOf:
        - enum:
          - tanh
          - relu
          type: string
        - type: array
          items:
            enum:
            - tanh
            - relu
            type: string
      recurrent_init:
        description: 'The LSTM''s initial recurrent weights: orthogonal, or uniform in ±1/√units.'
        anyOf:
        - enum:
          - orthogonal
          - uniform
          type: string
        - type: array
          items:
            enum:
            - orthogonal
            - uniform
            type: string
      relation_units:
        description: Of the second, whose outputs are summed over the pairs.
        anyOf:
        - maximum: 4096
          minimum: 1
          type: integer
        - type: array
          items:
            maximum: 4096
            minimum: 1
            type: integer
      readout_units:
        description: Of the hidden layer on that sum.
        anyOf:
        - maximum: 4096
          minimum: 1
          type: integer
        - type: array
          items:
            maximum: 4096
            minimum: 1
            type: integer
      neighbours:
        description: Each layer also reads the sum of the other items, which makes this a graph network.
        anyOf:
        - type: boolean
        - type: array
          items:
            type: boolean
      heads:
        description: Attention heads per block.
        anyOf:
        - maximum: 64
          minimum: 1
          type: integer
        - type: array
          items:
            maximum: 64
            minimum: 1
            type: integer
      head_units:
        description: Per head; if left out, the length of an encoded item over `heads`, rounded up.
        anyOf:
        - anyOf:
          - maximum: 512
            minimum: 1
            type: integer
          - type: 'null'
        - type: array
          items:
            anyOf:
            - maximum: 512
              minimum: 1
              type: integer
            - type: 'null'
      identity:
        description: 'Where each head gains a learned multiple of the identity: in W_Q W_Kᵀ, or in W_V
          W_O.'
        anyOf:
        - enum:
          - none
          - scores
          - values
          - both
          type: string
        - type: array
          items:
            enum:
            - none
            - scores
            - values
            - both
            type: string
      identity_scale:
        description: A fixed factor of those multiples, which start at 0. A larger one makes them grow
          faster.
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: array
          items:
            exclusiveMinimum: 0
            type: number
      options:
        description: Settings of your own, which your function reads as `learner.options["name"]`.
        anyOf:
        - additionalProperties: true
          type: object
        - type: array
          items:
            additionalProperties: true
            type: object
      device:
        description: With `gpu`, its jobs ask the scheduler for one, and fail where there is none.
        anyOf:
        - enum:
          - cpu
          - gpu
          type: string
        - type: array
          items:
            enum:
            - cpu
            - gpu
            type: string
    additionalProperties: false
  Encoding:
    anyOf:
    - type: string
    - additionalProperties: false
      description: The last two symbols are those that a task holds out by default.
      properties:
        kind:
          default: adversarial
          anyOf:
          - const: adversarial
            type: string
          - type: array
            items:
              const: adversarial
              type: string
        delimiter:
          description: What separates the fields. `space` is any run of spaces and tabs.
          default: null
          anyOf:
          - anyOf:
            - enum:
              - tab
              - semicolon
              - bar
              - comma
              - space
              type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - enum:
                - tab
                - semicolon
                - bar
                - comma
                - space
                type: string
              - type: 'null'
        decimal:
          description: The decimal mark.
          default: null
          anyOf:
          - anyOf:
            - enum:
              - point
              - comma
              type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - enum:
                - point
                - comma
                type: string
              - type: 'null'
        header:
          description: Whether the table's first line names its columns.
          default: null
          anyOf:
          - anyOf:
            - type: boolean
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: boolean
              - type: 'null'
        skip_lines:
          description: Lines at the top of the file to pass over.
          default: 0
          anyOf:
          - minimum: 0
            type: integer
          - type: array
            items:
              minimum: 0
              type: integer
        transpose:
          description: Whether the symbols of a text table or workbook run across the top, one to a column.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        symbol_column:
          description: 'The column of the symbols: its name, or else its number counted from 1.'
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        columns:
          description: 'The dimensions: names, numbers or ranges of either, such as `size, x1-x9` or `2-11`.'
          default: ''
          anyOf:
          - anyOf:
            - type: string
            - items:
                type: string
              type: array
          - type: array
            items:
              anyOf:
              - type: string
              - items:
                  type: string
                type: array
        ignore_columns:
          description: Columns that are no part of the vectors, written like `columns`.
          default: ''
          anyOf:
          - anyOf:
            - type: string
            - items:
                type: string
              type: array
          - type: array
            items:
              anyOf:
              - type: string
              - items:
                  type: string
                type: array
        keep_columns:
          description: Columns that are part of the vectors, although they could be a counter or a class.
          default: ''
          anyOf:
          - anyOf:
            - type: string
            - items:
                type: string
              type: array
          - type: array
            items:
              anyOf:
              - type: string
              - items:
                  type: string
                type: array
        empty:
          description: The number that an empty cell stands for.
          default: null
          anyOf:
          - anyOf:
            - type: number
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: number
              - type: 'null'
        feature_column:
          description: 'For a table with one row per symbol and feature: the column that names the feature.'
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        value_column:
          description: 'With `feature_column`: the column of the values, if several hold numbers.'
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        text_encoding:
          description: Needed for any but UTF-8, UTF-16, UTF-32 and Windows-1252.
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        sheet:
          description: A workbook's sheet, if several hold tables.
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        array:
          description: The matrix in a file of arrays, or the column of lists, if several could be meant.
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        symbols_array:
          description: The symbols in an NPZ or HDF5 file, if several arrays could be meant.
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        symbols_file:
          description: The symbols of a bare matrix, one a line, in the order of its rows.
          default: null
          anyOf:
          - anyOf:
            - format: path
              type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - format: path
                type: string
              - type: 'null'
        allow_twins:
          description: Let different symbols have the same vector, so that a held-out one may be trained
            on.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        base:
          description: The encoding of the other symbols.
          default: distributed
          anyOf:
          - enum:
            - one-hot
            - haar
            - distributed
            type: string
          - type: array
            items:
              enum:
              - one-hot
              - haar
              - distributed
              type: string
        dimension:
          description: Length of the vectors; the number of symbols if left out.
          default: null
          anyOf:
          - anyOf:
            - maximum: 2000
              minimum: 1
              type: integer
            - type: 'null'
          - type: array
            items:
              anyOf:
              - maximum: 2000
                minimum: 1
                type: integer
              - type: 'null'
        file:
          description: Vectors for the task's `symbols` (A to Z if left out), in place of `base`.
          default: null
          anyOf:
          - anyOf:
            - format: path
              type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - format: path
                type: string
              - type: 'null'
        name:
          type: string
      type: object
    - additionalProperties: false
      properties:
        kind:
          default: blend
          anyOf:
          - const: blend
            type: string
          - type: array
            items:
              const: blend
              type: string
        mix:
          description: 0 gives the one-hot codes, and 1 the same trial's distributed codes.
          default: 0.5
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - type: array
            items:
              maximum: 1
              minimum: 0
              type: number
        active:
          description: Bits that are 1 in each distributed vector.
          default: 3
          anyOf:
          - minimum: 1
            type: integer
          - type: array
            items:
              minimum: 1
              type: integer
        name:
          type: string
      type: object
    - additionalProperties: false
      properties:
        kind:
          default: cnn
          anyOf:
          - const: cnn
            type: string
          - type: array
            items:
              const: cnn
              type: string
        temperature:
          description: 'p^(1/T), renormalised. `cnn-N` stands for the T that gives the mean entropy of
            the same

            CNN after epoch N.'
          default: 1.0
          anyOf:
          - anyOf:
            - type: number
            - type: string
          - type: array
            items:
              anyOf:
              - type: number
              - type: string
        hide_held_out:
          description: 'For class probabilities: zero the held-out classes'' coordinates in the other
            classes'' rows,

            after any `temperature`, and without renormalising.'
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        epoch:
          description: 'The snapshot; `cnn-12` is short for `{kind: cnn, epoch: 12}`.'
          anyOf:
          - maximum: 10000
            minimum: 1
            type: integer
          - type: array
            items:
              maximum: 10000
              minimum: 1
              type: integer
        run:
          description: 'Which of several independently trained CNNs. Each run after the first makes a
            seed from

            `seed` and its number, for the CNN and for its trials, so pair cells only within a run.'
          default: 1
          anyOf:
          - maximum: 1000
            minimum: 1
            type: integer
          - type: array
            items:
              maximum: 1000
              minimum: 1
              type: integer
        fit_on:
          description: '`known` takes those entropies without a trial''s held-out and validation classes.'
          default: known
          anyOf:
          - enum:
            - known
            - all
            type: string
          - type: array
            items:
              enum:
              - known
              - all
              type: string
        name:
          type: string
      required:
      - epoch
      type: object
    - additionalProperties: false
      properties:
        kind:
          default: distributed
          anyOf:
          - const: distributed
            type: string
          - type: array
            items:
              const: distributed
              type: string
        active:
          description: Bits that are 1 in each vector.
          default: 3
          anyOf:
          - minimum: 1
            type: integer
          - type: array
            items:
              minimum: 1
              type: integer
        dimension:
          description: Length of the vectors; the number of symbols if left out.
          default: null
          anyOf:
          - anyOf:
            - maximum: 10000
              minimum: 1
              type: integer
            - type: 'null'
          - type: array
            items:
              anyOf:
              - maximum: 10000
                minimum: 1
                type: integer
              - type: 'null'
        name:
          type: string
      type: object
    - additionalProperties: false
      properties:
        delimiter:
          description: What separates the fields. `space` is any run of spaces and tabs.
          default: null
          anyOf:
          - anyOf:
            - enum:
              - tab
              - semicolon
              - bar
              - comma
              - space
              type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - enum:
                - tab
                - semicolon
                - bar
                - comma
                - space
                type: string
              - type: 'null'
        decimal:
          description: The decimal mark.
          default: null
          anyOf:
          - anyOf:
            - enum:
              - point
              - comma
              type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - enum:
                - point
                - comma
                type: string
              - type: 'null'
        header:
          description: Whether the table's first line names its columns.
          default: null
          anyOf:
          - anyOf:
            - type: boolean
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: boolean
              - type: 'null'
        skip_lines:
          description: Lines at the top of the file to pass over.
          default: 0
          anyOf:
          - minimum: 0
            type: integer
          - type: array
            items:
              minimum: 0
              type: integer
        transpose:
          description: Whether the symbols of a text table or workbook run across the top, one to a column.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        symbol_column:
          description: 'The column of the symbols: its name, or else its number counted from 1.'
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        columns:
          description: 'The dimensions: names, numbers or ranges of either, such as `size, x1-x9` or `2-11`.'
          default: ''
          anyOf:
          - anyOf:
            - type: string
            - items:
                type: string
              type: array
          - type: array
            items:
              anyOf:
              - type: string
              - items:
                  type: string
                type: array
        ignore_columns:
          description: Columns that are no part of the vectors, written like `columns`.
          default: ''
          anyOf:
          - anyOf:
            - type: string
            - items:
                type: string
              type: array
          - type: array
            items:
              anyOf:
              - type: string
              - items:
                  type: string
                type: array
        keep_columns:
          description: Columns that are part of the vectors, although they could be a counter or a class.
          default: ''
          anyOf:
          - anyOf:
            - type: string
            - items:
                type: string
              type: array
          - type: array
            items:
              anyOf:
              - type: string
              - items:
                  type: string
                type: array
        empty:
          description: The number that an empty cell stands for.
          default: null
          anyOf:
          - anyOf:
            - type: number
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: number
              - type: 'null'
        feature_column:
          description: 'For a table with one row per symbol and feature: the column that names the feature.'
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        value_column:
          description: 'With `feature_column`: the column of the values, if several hold numbers.'
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        text_encoding:
          description: Needed for any but UTF-8, UTF-16, UTF-32 and Windows-1252.
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        sheet:
          description: A workbook's sheet, if several hold tables.
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        array:
          description: The matrix in a file of arrays, or the column of lists, if several could be meant.
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        symbols_array:
          description: The symbols in an NPZ or HDF5 file, if several arrays could be meant.
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        symbols_file:
          description: The symbols of a bare matrix, one a line, in the order of its rows.
          default: null
          anyOf:
          - anyOf:
            - format: path
              type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - format: path
                type: string
              - type: 'null'
        temperature:
          description: 'For class probabilities: p^(1/T), renormalised. Above 1 it softens them.'
          default: 1.0
          anyOf:
          - maximum: 100.0
            minimum: 0.01
            type: number
          - type: array
            items:
              maximum: 100.0
              minimum: 0.01
              type: number
        hide_held_out:
          description: 'For class probabilities: zero the held-out classes'' coordinates in the other
            classes'' rows,

            after any `temperature`, and without renormalising.'
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        kind:
          description: Vectors from a file.
          default: file
          anyOf:
          - const: file
            type: string
          - type: array
            items:
              const: file
              type: string
        centre:
          description: Subtract the mean vector.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        components:
          description: Keep so many directions of the greatest spread. With `centre`, the principal components.
          default: null
          anyOf:
          - anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
          - type: array
            items:
              anyOf:
              - minimum: 1
                type: integer
              - type: 'null'
        whiten:
          description: Equalise the spread about the origin in all directions. With `centre`, the covariance.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        normalise:
          description: Scale each vector to length 1.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        fit_on:
          description: '`known` fits `centre`, `components` and `whiten` in each trial without its held-out
            and

            validation symbols. With `all`, those shape the training vectors too.'
          default: known
          anyOf:
          - enum:
            - known
            - all
            type: string
          - type: array
            items:
              enum:
              - known
              - all
              type: string
        allow_twins:
          description: Let different symbols have the same vector, so that a held-out one may be trained
            on.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        file:
          description: CSV, TSV, GloVe or word2vec text (also gzipped), xlsx, Parquet, NumPy, HDF5, safetensors.
          anyOf:
          - format: path
            type: string
          - type: array
            items:
              format: path
              type: string
        name:
          type: string
      required:
      - file
      type: object
    - additionalProperties: false
      properties:
        kind:
          default: gaussian
          anyOf:
          - const: gaussian
            type: string
          - type: array
            items:
              const: gaussian
              type: string
        dimension:
          description: Length of the vectors.
          default: 64
          anyOf:
          - maximum: 10000
            minimum: 1
            type: integer
          - type: array
            items:
              maximum: 10000
              minimum: 1
              type: integer
        sd:
          description: Of each coordinate. If left out 1/√dimension, which gives vectors a length of about
            1.
          default: null
          anyOf:
          - anyOf:
            - exclusiveMinimum: 0
              maximum: 1000000.0
              type: number
            - type: 'null'
          - type: array
            items:
              anyOf:
              - exclusiveMinimum: 0
                maximum: 1000000.0
                type: number
              - type: 'null'
        name:
          type: string
      type: object
    - additionalProperties: false
      properties:
        kind:
          description: 100 symbols of DejaVu Sans, each 32 × 32 pixels from 0 (ink) to 1 (paper).
          default: glyphs
          anyOf:
          - const: glyphs
            type: string
          - type: array
            items:
              const: glyphs
              type: string
        centre:
          description: Subtract the mean vector.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        components:
          description: Keep so many directions of the greatest spread. With `centre`, the principal components.
          default: null
          anyOf:
          - anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
          - type: array
            items:
              anyOf:
              - minimum: 1
                type: integer
              - type: 'null'
        whiten:
          description: Equalise the spread about the origin in all directions. With `centre`, the covariance.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        normalise:
          description: Scale each vector to length 1.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        fit_on:
          description: '`known` fits `centre`, `components` and `whiten` in each trial without its held-out
            and

            validation symbols. With `all`, those shape the training vectors too.'
          default: known
          anyOf:
          - enum:
            - known
            - all
            type: string
          - type: array
            items:
              enum:
              - known
              - all
              type: string
        allow_twins:
          description: Let different symbols have the same vector, so that a held-out one may be trained
            on.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        name:
          type: string
      type: object
    - additionalProperties: false
      properties:
        kind:
          default: haar
          anyOf:
          - const: haar
            type: string
          - type: array
            items:
              const: haar
              type: string
        dimension:
          description: Length of the vectors; the number of symbols if left out.
          default: null
          anyOf:
          - anyOf:
            - maximum: 2000
              minimum: 1
              type: integer
            - type: 'null'
          - type: array
            items:
              anyOf:
              - maximum: 2000
                minimum: 1
                type: integer
              - type: 'null'
        name:
          type: string
      type: object
    - additionalProperties: false
      properties:
        model:
          description: A folder, or else a name on the Hugging Face Hub. Its weights must be safetensors.
          anyOf:
          - minLength: 1
            type: string
          - type: array
            items:
              minLength: 1
              type: string
        revision:
          description: 'A branch, tag or commit on the Hub. Default: `main`, as this machine last fetched
            it.'
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        kind:
          description: A frozen image model's features.
          default: image-model
          anyOf:
          - const: image-model
            type: string
          - type: array
            items:
              const: image-model
              type: string
        centre:
          description: Subtract the mean vector.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        components:
          description: Keep so many directions of the greatest spread. With `centre`, the principal components.
          default: null
          anyOf:
          - anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
          - type: array
            items:
              anyOf:
              - minimum: 1
                type: integer
              - type: 'null'
        whiten:
          description: Equalise the spread about the origin in all directions. With `centre`, the covariance.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        normalise:
          description: Scale each vector to length 1.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        fit_on:
          description: '`known` fits `centre`, `components` and `whiten` in each trial without its held-out
            and

            validation symbols. With `all`, those shape the training vectors too.'
          default: known
          anyOf:
          - enum:
            - known
            - all
            type: string
          - type: array
            items:
              enum:
              - known
              - all
              type: string
        allow_twins:
          description: Let different symbols have the same vector, so that a held-out one may be trained
            on.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        exemplars:
          description: So many images of each class are embedded, and every trial draws from them.
          default: 100
          anyOf:
          - maximum: 100000
            minimum: 4
            type: integer
          - type: array
            items:
              maximum: 100000
              minimum: 4
              type: integer
        name:
          type: string
      required:
      - model
      type: object
    - additionalProperties: false
      properties:
        kind:
          default: noisy-one-hot
          anyOf:
          - const: noisy-one-hot
            type: string
          - type: array
            items:
              const: noisy-one-hot
              type: string
        noise:
          description: The SD in each coordinate, drawn anew for each exemplar and trial.
          default: 0.1
          anyOf:
          - maximum: 100
            minimum: 0
            type: number
          - type: array
            items:
              maximum: 100
              minimum: 0
              type: number
        exemplars:
          description: Of each symbol. The task `digits` needs two more than its `images_per_class`.
          default: 12
          anyOf:
          - maximum: 1000
            minimum: 1
            type: integer
          - type: array
            items:
              maximum: 1000
              minimum: 1
              type: integer
        name:
          type: string
      type: object
    - additionalProperties: false
      properties:
        kind:
          default: one-hot
          anyOf:
          - const: one-hot
            type: string
          - type: array
            items:
              const: one-hot
              type: string
        dimension:
          description: Length of the vectors; the number of symbols if left out.
          default: null
          anyOf:
          - anyOf:
            - maximum: 10000
              minimum: 1
              type: integer
            - type: 'null'
          - type: array
            items:
              anyOf:
              - maximum: 10000
                minimum: 1
                type: integer
              - type: 'null'
        name:
          type: string
      type: object
    - additionalProperties: false
      description: Once validated, they name a commit on the Hub, or else two files that count by content.
      properties:
        kind:
          description: A language model's token embeddings.
          default: pretrained
          anyOf:
          - const: pretrained
            type: string
          - type: array
            items:
              const: pretrained
              type: string
        centre:
          description: Subtract the mean vector.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        components:
          description: Keep so many directions of the greatest spread. With `centre`, the principal components.
          default: null
          anyOf:
          - anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
          - type: array
            items:
              anyOf:
              - minimum: 1
                type: integer
              - type: 'null'
        whiten:
          description: Equalise the spread about the origin in all directions. With `centre`, the covariance.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        normalise:
          description: Scale each vector to length 1.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        fit_on:
          description: '`known` fits `centre`, `components` and `whiten` in each trial without its held-out
            and

            validation symbols. With `all`, those shape the training vectors too.'
          default: known
          anyOf:
          - enum:
            - known
            - all
            type: string
          - type: array
            items:
              enum:
              - known
              - all
              type: string
        allow_twins:
          description: Let different symbols have the same vector, so that a held-out one may be trained
            on.
          default: false
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        model:
          description: A folder, or else a name on the Hugging Face Hub.
          anyOf:
          - minLength: 1
            type: string
          - type: array
            items:
              minLength: 1
              type: string
        revision:
          description: 'A branch, tag or commit on the Hub. Default: `main`, as this machine last fetched
            it.'
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        several_tokens:
          description: What stands for a word that the tokenizer splits.
          default: mean
          anyOf:
          - enum:
            - mean
            - first
            - last
            - refuse
            type: string
          - type: array
            items:
              enum:
              - mean
              - first
              - last
              - refuse
              type: string
        leading_space:
          description: Take a word as it stands after a space, where that differs, as in GPT-2.
          default: true
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
        array:
          description: The name of the embedding matrix, if it is not a usual one.
          default: null
          anyOf:
          - anyOf:
            - type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - type: string
              - type: 'null'
        tokenizer:
          description: 'Default: the model''s `tokenizer.json`.'
          default: null
          anyOf:
          - anyOf:
            - format: path
              type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - format: path
                type: string
              - type: 'null'
        weights:
          description: 'Default: the model''s safetensors file that holds the matrix.'
          default: null
          anyOf:
          - anyOf:
            - format: path
              type: string
            - type: 'null'
          - type: array
            items:
              anyOf:
              - format: path
                type: string
              - type: 'null'
        name:
          type: string
      required:
      - model
      type: object
    - additionalProperties: false
      properties:
        kind:
          default: uniform
          anyOf:
          - const: uniform
            type: string
          - type: array
            items:
              const: uniform
              type: string
        dimension:
          description: Length of the vectors.
          default: 64
          anyOf:
          - maximum: 10000
            minimum: 1
            type: integer
          - type: array
            items:
              maximum: 10000
              minimum: 1
              type: integer
        limit:
          description: Each coordinate lies between −limit and limit.
          default: 0.5
          anyOf:
          - exclusiveMinimum: 0
            maximum: 1000000.0
            type: number
          - type: array
            items:
              exclusiveMinimum: 0
              maximum: 1000000.0
              type: number
        name:
          type: string
      type: object
additionalProperties: false
properties:
  include:
    anyOf:
    - format: path
      type: string
    - type: 'null'
    default: null
    description: Another file of settings, which this file's settings are merged over.
  seed:
    default: 0
    description: Every random stream derives from it, but for those of an experiment with its own.
    minimum: 0
    type: integer
  results:
    default: results
    description: The output folder, relative to the working directory.
    format: path
    type: string
  papers:
    anyOf:
    - type: boolean
    - items:
        type: string
      type: array
    default: true
    description: 'The papers to run, by their files in `config/papers/`; `true` for the default ones,
      or

      `false` for only the experiments given.'
  default_papers:
    default: []
    description: 'What `papers: true` stands for. Set beside `papers: false`, it brings their experiments.'
    items:
      type: string
    type: array
  quick:
    default: false
    description: Whether to amend each paper's experiments as its file says for a quick run.
    type: boolean
  mnist:
    anyOf:
    - format: path
      type: string
    - type: 'null'
    default: null
    description: A folder that holds the four MNIST files, for machines that cannot download them.
  adopt:
    default: false
    description: Check stored work against changed code, and keep it if a sample repeats bit for bit.
    type: boolean
  from_record:
    default: false
    description: 'Take every trial and CNN encoding that [the record](../docs/record.md) has with these

      settings, and train only the rest.'
    type: boolean
  memory_gb:
    anyOf:
    - exclusiveMinimum: 0
      type: number
    - type: 'null'
    default: null
    description: The most that one job can get; this machine's if left out. A larger cell is refused.
  cnn:
    $ref: '#/$defs/Cnn'
    default:
      learning_rate: 1.0
      rho: 0.95
      epsilon: 1.0e-07
      batch_size: 128
      train_images: null
      test_images: null
      epochs: 100
    description: The image classifier behind the `cnn-N` encodings.
  statistics:
    $ref: '#/$defs/Criteria'
    default:
      alpha: 0.05
      rating_margin: 0.1
      accuracy_margin: 0.05
      loss_margin: 0.1
      smallest_rating_effect: 0.02
      smallest_accuracy_effect: 0.005
      smallest_loss_effect: 0.02
      generalises_from: 0.9
    description: The significance level, the equivalence margins and the smallest effects.
  scale:
    $ref: '#/$defs/Scale'
    default:
      label: ''
      trials: null
      epochs: null
    description: Caps for a trial run.
  experiments:
    additionalProperties:
      anyOf:
      - additionalProperties: false
        description: One experiment as written. A list of values for a setting is a sweep.
        properties:
          task:
            anyOf:
            - type: string
            - additionalProperties: false
              properties:
                kind:
                  default: alphabet
                  anyOf:
                  - const: alphabet
                    type: string
                  - type: array
                    items:
                      const: alphabet
                      type: string
                train_size:
                  description: Training examples; all the task's if left out. A smaller set is part of
                    a larger one.
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 200000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 200000
                        minimum: 2
                        type: integer
                      - type: 'null'
                symbols:
                  description: 'The symbols to use. If left out: those of a file or image set, or else
                    A to Z, or as many

                    new ones as `train_symbols` and the other counts ask for.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maxItems: 2000
                      type: array
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maxItems: 2000
                        type: array
                      - type: 'null'
                held_out:
                  description: 'Symbols kept out of training: a list, or how many to draw per trial. If
                    left out: 20 where

                    `train_symbols` has new symbols made up, and otherwise the last.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                train_symbols:
                  description: 'How many symbols to train on, drawn per trial; all the rest if left out.
                    A smaller set is

                    part of a larger one, and is tested on the same examples.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                validation_symbols:
                  description: 'Further unseen symbols, on which `select` chooses: a list, or how many
                    to draw per trial.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                unequal_ratio:
                  description: 'Unequal training words per equal one. `all` takes every one, and `all-balanced`
                    also repeats

                    the equal words until there are as many.'
                  default: 2
                  anyOf:
                  - anyOf:
                    - maximum: 100
                      minimum: 1
                      type: integer
                    - enum:
                      - all
                      - all-balanced
                      type: string
                  - type: array
                    items:
                      anyOf:
                      - maximum: 100
                        minimum: 1
                        type: integer
                      - enum:
                        - all
                        - all-balanced
                        type: string
              type: object
            - additionalProperties: false
              properties:
                kind:
                  default: digits
                  anyOf:
                  - const: digits
                    type: string
                  - type: array
                    items:
                      const: digits
                      type: string
                train_size:
                  description: Training examples; all the task's if left out. A smaller set is part of
                    a larger one.
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 200000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 200000
                        minimum: 2
                        type: integer
                      - type: 'null'
                symbols:
                  description: 'The symbols to use. If left out: those of a file or image set, or else
                    A to Z, or as many

                    new ones as `train_symbols` and the other counts ask for.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maxItems: 2000
                      type: array
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maxItems: 2000
                        type: array
                      - type: 'null'
                held_out:
                  description: 'Symbols kept out of training: a list, or how many to draw per trial. If
                    left out: 20 where

                    `train_symbols` has new symbols made up, and otherwise the last.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                train_symbols:
                  description: 'How many symbols to train on, drawn per trial; all the rest if left out.
                    A smaller set is

                    part of a larger one, and is tested on the same examples.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                validation_symbols:
                  description: 'Further unseen symbols, on which `select` chooses: a list, or how many
                    to draw per trial.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                scenario:
                  description: Pairs come from the encoder's test images (jamais vu) or its training images
                    (déjà vu).
                  default: jamais-vu
                  anyOf:
                  - enum:
                    - jamais-vu
                    - deja-vu
                    type: string
                  - type: array
                    items:
                      enum:
                      - jamais-vu
                      - deja-vu
                      type: string
                images:
                  description: 'In place of MNIST: an NPZ file, a folder of four IDX, NPZ or NPY files,
                    or one with PNG files

                    in train/CLASS/ and test/CLASS/.'
                  default: null
                  anyOf:
                  - anyOf:
                    - format: path
                      type: string
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - format: path
                        type: string
                      - type: 'null'
                encoder_sees_held_out:
                  description: False keeps the held-out and validation classes from the CNN too.
                  default: true
                  anyOf:
                  - type: boolean
                  - type: array
                    items:
                      type: boolean
                images_per_class:
                  description: Training uses every equal pair of these images.
                  default: 10
                  anyOf:
                  - maximum: 100
                    minimum: 2
                    type: integer
                  - type: array
                    items:
                      maximum: 100
                      minimum: 2
                      type: integer
                unequal_ratio:
                  description: Unequal training pairs per equal one.
                  default: 2
                  anyOf:
                  - maximum: 100
                    minimum: 1
                    type: integer
                  - type: array
                    items:
                      maximum: 100
                      minimum: 1
                      type: integer
              type: object
            - additionalProperties: false
              properties:
                kind:
                  default: distribution-of-three
                  anyOf:
                  - const: distribution-of-three
                    type: string
                  - type: array
                    items:
                      const: distribution-of-three
                      type: string
                train_size:
                  description: 'Training problems; 1,000 if left out, or all if there are fewer. A smaller
                    set is part of a

                    larger one.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 100000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 100000
                        minimum: 2
                        type: integer
                      - type: 'null'
                symbols:
                  description: 'The symbols to use. If left out: those of a file or image set, or else
                    A to Z, or as many

                    new ones as `train_symbols` and the other counts ask for.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maxItems: 2000
                      type: array
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maxItems: 2000
                        type: array
                      - type: 'null'
                held_out:
                  description: 'Symbols kept out of training: a list, or how many to draw per trial. If
                    left out: 20 where

                    `train_symbols` has new symbols made up, and otherwise the last.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                train_symbols:
                  description: 'How many symbols to train on, drawn per trial; all the rest if left out.
                    A smaller set is

                    part of a larger one, and is tested on the same examples.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                validation_symbols:
                  description: 'Further unseen symbols, on which `select` chooses: a list, or how many
                    to draw per trial.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                test_size:
                  description: Test problems, or all if there are fewer; and as many for validation.
                  default: 1000
                  anyOf:
                  - maximum: 100000
                    minimum: 4
                    type: integer
                  - type: array
                    items:
                      maximum: 100000
                      minimum: 4
                      type: integer
                probe_size:
                  description: 'How many of the test problems make up the probes, and so the test loss,
                    which is taken after

                    every epoch; all if left out.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 100000
                      minimum: 4
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 100000
                        minimum: 4
                        type: integer
                      - type: 'null'
              type: object
            - additionalProperties: false
              properties:
                kind:
                  default: hierarchical
                  anyOf:
                  - const: hierarchical
                    type: string
                  - type: array
                    items:
                      const: hierarchical
                      type: string
                train_size:
                  description: Training examples. A smaller set is the beginning of a larger one.
                  default: 1000
                  anyOf:
                  - maximum: 200000
                    minimum: 2
                    type: integer
                  - type: array
                    items:
                      maximum: 200000
                      minimum: 2
                      type: integer
                levels:
                  description: 1 is the plain equality of two such vectors.
                  default: 2
                  anyOf:
                  - maximum: 2
                    minimum: 1
                    type: integer
                  - type: array
                    items:
                      maximum: 2
                      minimum: 1
                      type: integer
                dimension:
                  description: Length of the vectors.
                  default: 10
                  anyOf:
                  - maximum: 1000
                    minimum: 1
                    type: integer
                  - type: array
                    items:
                      maximum: 1000
                      minimum: 1
                      type: integer
                test_size:
                  description: Test examples.
                  default: 500
                  anyOf:
                  - maximum: 200000
                    minimum: 4
                    type: integer
                  - type: array
                    items:
                      maximum: 200000
                      minimum: 4
                      type: integer
                validation_size:
                  description: Further examples, on which `select` chooses.
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 200000
                      minimum: 4
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 200000
                        minimum: 4
                        type: integer
                      - type: 'null'
              type: object
            - additionalProperties: false
              properties:
                kind:
                  default: identity-rules
                  anyOf:
                  - const: identity-rules
                    type: string
                  - type: array
                    items:
                      const: identity-rules
                      type: string
                train_size:
                  description: 'Training problems; 1,000 if left out, or all if there are fewer. A smaller
                    set is part of a

                    larger one.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 100000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 100000
                        minimum: 2
                        type: integer
                      - type: 'null'
                symbols:
                  description: 'The symbols to use. If left out: those of a file or image set, or else
                    A to Z, or as many

                    new ones as `train_symbols` and the other counts ask for.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maxItems: 2000
                      type: array
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maxItems: 2000
                        type: array
                      - type: 'null'
                held_out:
                  description: 'Symbols kept out of training: a list, or how many to draw per trial. If
                    left out: 20 where

                    `train_symbols` has new symbols made up, and otherwise the last.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                train_symbols:
                  description: 'How many symbols to train on, drawn per trial; all the rest if left out.
                    A smaller set is

                    part of a larger one, and is tested on the same examples.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                validation_symbols:
                  description: 'Further unseen symbols, on which `select` chooses: a list, or how many
                    to draw per trial.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                test_size:
                  description: Test problems, or all if there are fewer; and as many for validation.
                  default: 1000
                  anyOf:
                  - maximum: 100000
                    minimum: 4
                    type: integer
                  - type: array
                    items:
                      maximum: 100000
                      minimum: 4
                      type: integer
                probe_size:
                  description: 'How many of the test problems make up the probes, and so the test loss,
                    which is taken after

                    every epoch; all if left out.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 100000
                      minimum: 4
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 100000
                        minimum: 4
                        type: integer
                      - type: 'null'
              type: object
            - additionalProperties: false
              properties:
                kind:
                  default: in-context
                  anyOf:
                  - const: in-context
                    type: string
                  - type: array
                    items:
                      const: in-context
                      type: string
                pattern:
                  description: The rule of a prompt's lines. With `both`, the prompts take the two in
                    turn.
                  default: both
                  anyOf:
                  - enum:
                    - ABA
                    - ABB
                    - both
                    type: string
                  - type: array
                    items:
                      enum:
                      - ABA
                      - ABB
                      - both
                      type: string
                shots:
                  description: Whole lines before the unfinished one. Every smaller number is on the learning
                    curve.
                  default: 10
                  anyOf:
                  - maximum: 100
                    minimum: 1
                    type: integer
                  - type: array
                    items:
                      maximum: 100
                      minimum: 1
                      type: integer
                prompts:
                  description: Per trial, each with new symbols.
                  default: 10
                  anyOf:
                  - maximum: 1000
                    minimum: 1
                    type: integer
                  - type: array
                    items:
                      maximum: 1000
                      minimum: 1
                      type: integer
              type: object
            - additionalProperties: false
              properties:
                kind:
                  default: match-to-sample
                  anyOf:
                  - const: match-to-sample
                    type: string
                  - type: array
                    items:
                      const: match-to-sample
                      type: string
                train_size:
                  description: 'Training problems; 1,000 if left out, or all if there are fewer. A smaller
                    set is part of a

                    larger one.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 100000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 100000
                        minimum: 2
                        type: integer
                      - type: 'null'
                symbols:
                  description: 'The symbols to use. If left out: those of a file or image set, or else
                    A to Z, or as many

                    new ones as `train_symbols` and the other counts ask for.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maxItems: 2000
                      type: array
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maxItems: 2000
                        type: array
                      - type: 'null'
                held_out:
                  description: 'Symbols kept out of training: a list, or how many to draw per trial. If
                    left out: 20 where

                    `train_symbols` has new symbols made up, and otherwise the last.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                train_symbols:
                  description: 'How many symbols to train on, drawn per trial; all the rest if left out.
                    A smaller set is

                    part of a larger one, and is tested on the same examples.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                validation_symbols:
                  description: 'Further unseen symbols, on which `select` chooses: a list, or how many
                    to draw per trial.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                test_size:
                  description: Test problems, or all if there are fewer; and as many for validation.
                  default: 1000
                  anyOf:
                  - maximum: 100000
                    minimum: 4
                    type: integer
                  - type: array
                    items:
                      maximum: 100000
                      minimum: 4
                      type: integer
                probe_size:
                  description: 'How many of the test problems make up the probes, and so the test loss,
                    which is taken after

                    every epoch; all if left out.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 100000
                      minimum: 4
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 100000
                        minimum: 4
                        type: integer
                      - type: 'null'
              type: object
            - additionalProperties: false
              properties:
                kind:
                  default: sequential
                  anyOf:
                  - const: sequential
                    type: string
                  - type: array
                    items:
                      const: sequential
                      type: string
                train_size:
                  description: Training examples; all the task's if left out. A smaller set is part of
                    a larger one.
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 200000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 200000
                        minimum: 2
                        type: integer
                      - type: 'null'
                dimension:
                  description: Length of the vectors.
                  default: 10
                  anyOf:
                  - maximum: 1000
                    minimum: 1
                    type: integer
                  - type: array
                    items:
                      maximum: 1000
                      minimum: 1
                      type: integer
                train_symbols:
                  description: How many symbols to train on, in every string ABA that they make.
                  default: 20
                  anyOf:
                  - maximum: 200
                    minimum: 2
                    type: integer
                  - type: array
                    items:
                      maximum: 200
                      minimum: 2
                      type: integer
                held_out:
                  description: How many new symbols to prompt with.
                  default: 52
                  anyOf:
                  - maximum: 200
                    minimum: 2
                    type: integer
                  - type: array
                    items:
                      maximum: 200
                      minimum: 2
                      type: integer
                validation_symbols:
                  description: Further new symbols, on which `select` chooses.
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 200
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 200
                        minimum: 2
                        type: integer
                      - type: 'null'
              type: object
            - additionalProperties: false
              properties:
                kind:
                  default: stimuli
                  anyOf:
                  - const: stimuli
                    type: string
                  - type: array
                    items:
                      const: stimuli
                      type: string
                train_size:
                  description: Training examples; all the task's if left out. A smaller set is part of
                    a larger one.
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 200000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 200000
                        minimum: 2
                        type: integer
                      - type: 'null'
                file:
                  description: CSV, TSV or xlsx, with the columns split, sequence, label and, if you like,
                    condition.
                  default: null
                  anyOf:
                  - anyOf:
                    - format: path
                      type: string
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - format: path
                        type: string
                      - type: 'null'
                train_file:
                  description: 'In place of `file`: the training sequences. It needs no header and no
                    labels.'
                  default: null
                  anyOf:
                  - anyOf:
                    - format: path
                      type: string
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - format: path
                        type: string
                      - type: 'null'
                test_file:
                  description: 'With `train_file`: the test sequences and their labels.'
                  default: null
                  anyOf:
                  - anyOf:
                    - format: path
                      type: string
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - format: path
                        type: string
                      - type: 'null'
                sheet:
                  description: Of a workbook in which several are filled.
                  default: null
                  anyOf:
                  - anyOf:
                    - type: string
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: string
                      - type: 'null'
                columns:
                  description: Your headings for `split`, `sequence`, `label` and `condition`. A sequence
                    may have many.
                  default: null
                  anyOf:
                  - additionalProperties: false
                    properties:
                      split:
                        anyOf:
                        - type: string
                        - type: 'null'
                        default: null
                        description: The column that says train, validation or test.
                      sequence:
                        anyOf:
                        - type: string
                        - items:
                            type: string
                          type: array
                        - type: 'null'
                        default: null
                        description: The column of the sequences, or a list of the columns over which
                          they lie, in order.
                      label:
                        anyOf:
                        - type: string
                        - type: 'null'
                        default: null
                        description: The column of the labels.
                      condition:
                        anyOf:
                        - type: string
                        - type: 'null'
                        default: null
                        description: The column of the test conditions.
                    type: object
                  - type: array
                    items:
                      additionalProperties: false
                      properties:
                        split:
                          anyOf:
                          - type: string
                          - type: 'null'
                          default: null
                          description: The column that says train, validation or test.
                        sequence:
                          anyOf:
                          - type: string
                          - items:
                              type: string
                            type: array
                          - type: 'null'
                          default: null
                          description: The column of the sequences, or a list of the columns over which
                            they lie, in order.
                        label:
                          anyOf:
                          - type: string
                          - type: 'null'
                          default: null
                          description: The column of the labels.
                        condition:
                          anyOf:
                          - type: string
                          - type: 'null'
                          default: null
                          description: The column of the test conditions.
                      type: object
                separator:
                  description: Between two symbols, if not spaces or commas. With `none`, each character
                    is a symbol.
                  default: null
                  anyOf:
                  - anyOf:
                    - minLength: 1
                      type: string
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - minLength: 1
                        type: string
                      - type: 'null'
                positive:
                  description: The label of the well-formed sequences, if it is no word for yes. Any other
                    is ill formed.
                  default: null
                  anyOf:
                  - anyOf:
                    - type: string
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: string
                      - type: 'null'
                predict:
                  description: 'From well-formed sequences alone: `every` symbol, the default, or just
                    the `last`.'
                  default: null
                  anyOf:
                  - anyOf:
                    - enum:
                      - every
                      - last
                      type: string
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - enum:
                        - every
                        - last
                        type: string
                      - type: 'null'
              type: object
            - additionalProperties: false
              properties:
                kind:
                  default: templates
                  anyOf:
                  - const: templates
                    type: string
                  - type: array
                    items:
                      const: templates
                      type: string
                train_size:
                  description: Training examples; all the task's if left out. A smaller set is part of
                    a larger one.
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 200000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 200000
                        minimum: 2
                        type: integer
                      - type: 'null'
                symbols:
                  description: 'The symbols to use. If left out: those of a file or image set, or else
                    A to Z, or as many

                    new ones as `train_symbols` and the other counts ask for.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maxItems: 2000
                      type: array
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maxItems: 2000
                        type: array
                      - type: 'null'
                held_out:
                  description: 'Symbols kept out of training: a list, or how many to draw per trial. If
                    left out: 20 where

                    `train_symbols` has new symbols made up, and otherwise the last.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                train_symbols:
                  description: 'How many symbols to train on, drawn per trial; all the rest if left out.
                    A smaller set is

                    part of a larger one, and is tested on the same examples.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                validation_symbols:
                  description: 'Further unseen symbols, on which `select` chooses: a list, or how many
                    to draw per trial.'
                  default: null
                  anyOf:
                  - anyOf:
                    - type: array
                    - maximum: 2000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - type: array
                      - maximum: 2000
                        minimum: 2
                        type: integer
                      - type: 'null'
                positive:
                  description: The well-formed patterns, as a list.
                  default:
                  - ABA
                  anyOf:
                  - items:
                      type: string
                    maxItems: 20
                    minItems: 1
                    type: array
                  - type: array
                    items:
                      items:
                        type: string
                      maxItems: 20
                      minItems: 1
                      type: array
                negative:
                  description: The ill-formed patterns, as a list.
                  default:
                  - ABB
                  anyOf:
                  - items:
                      type: string
                    maxItems: 20
                    minItems: 1
                    type: array
                  - type: array
                    items:
                      items:
                        type: string
                      maxItems: 20
                      minItems: 1
                      type: array
                strings:
                  description: 'Strings per pattern for training and for testing, or as many as the rarest
                    pattern has. If

                    left out: 32 for each training symbol, up to 10,000, and 100 for testing.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 10000
                      minimum: 1
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 10000
                        minimum: 1
                        type: integer
                      - type: 'null'
                train_strings:
                  description: 'Strings per pattern for training, whatever the number of symbols: a pattern
                    that has too few

                    repeats them evenly. It then does so in the other splits too, to reach `strings`.'
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 10000
                      minimum: 1
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 10000
                        minimum: 1
                        type: integer
                      - type: 'null'
                near_miss:
                  description: 'Also test on the test strings with every item moved towards the first,
                    until this share of

                    their difference is left. That gives `near_miss_accuracy` and `near_miss_auc`.'
                  default: null
                  anyOf:
                  - anyOf:
                    - exclusiveMaximum: 1
                      exclusiveMinimum: 0
                      type: number
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - exclusiveMaximum: 1
                        exclusiveMinimum: 0
                        type: number
                      - type: 'null'
              type: object
            - additionalProperties: false
              properties:
                kind:
                  description: Pairs of vectors, labelled by a relation.
                  default: vectors
                  anyOf:
                  - const: vectors
                    type: string
                  - type: array
                    items:
                      const: vectors
                      type: string
                train_size:
                  description: Training examples; all the task's if left out. A smaller set is part of
                    a larger one.
                  default: null
                  anyOf:
                  - anyOf:
                    - maximum: 200000
                      minimum: 2
                      type: integer
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - maximum: 200000
                        minimum: 2
                        type: integer
                      - type: 'null'
                dimension:
                  description: Digits per vector.
                  default: 10
                  anyOf:
                  - maximum: 1000
                    minimum: 2
                    type: integer
                  - type: array
                    items:
                      maximum: 1000
                      minimum: 2
                      type: integer
                relation:
                  description: 'What makes a pair positive: v1 = v2; v1 ≥ v2 as binary numbers, first
                    digit highest; a digit

                    sum of 3 or more; v2 is v1 backwards; an odd digit sum. Sums run over both vectors.'
                  default: equality
                  anyOf:
                  - enum:
                    - equality
                    - comparison
                    - digit-sum
                    - reversal
                    - parity
                    type: string
                  - type: array
                    items:
                      enum:
                      - equality
                      - comparison
                      - digit-sum
                      - reversal
                      - parity
                      type: string
                values:
                  description: 'Digits are written as 0 and 1, as −1 and 1, or as uniform numbers below
                    and from 0.5 in

                    [0, 1). Continuous pairs never run out, and match exactly wherever the relation says
                    so.'
                  default: binary
                  anyOf:
                  - enum:
                    - binary
                    - signed
                    - continuous
                    type: string
                  - type: array
                    items:
                      enum:
                      - binary
                      - signed
                      - continuous
                      type: string
                pairs:
                  description: 'Training and test pairs together, half of them positive. `auto` is 10,000,
                    or as many as

                    exist without repeats: 2·2^dimension for equality.'
                  default: auto
                  anyOf:
                  - anyOf:
                    - maximum: 100000
                      minimum: 4
                      type: integer
                    - const: auto
                      type: string
                  - type: array
                    items:
                      anyOf:
                      - maximum: 100000
                        minimum: 4
                        type: integer
                      - const: auto
                        type: string
                test_share:
                  description: The share of the pairs that is held out.
                  default: 0.25
                  anyOf:
                  - exclusiveMaximum: 1
                    exclusiveMinimum: 0
                    type: number
                  - type: array
                    items:
                      exclusiveMaximum: 1
                      exclusiveMinimum: 0
                      type: number
                train_share:
                  description: 'The share that is trained on; all the rest if left out. It leaves the
                    test set as it is, and

                    a smaller training set is part of a larger one.'
                  default: null
                  anyOf:
                  - anyOf:
                    - exclusiveMaximum: 1
                      exclusiveMinimum: 0
                      type: number
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - exclusiveMaximum: 1
                        exclusiveMinimum: 0
                        type: number
                      - type: 'null'
                validation_share:
                  description: The share on which `select` chooses. It is taken from training, not from
                    the test set.
                  default: null
                  anyOf:
                  - anyOf:
                    - exclusiveMaximum: 1
                      exclusiveMinimum: 0
                      type: number
                    - type: 'null'
                  - type: array
                    items:
                      anyOf:
                      - exclusiveMaximum: 1
                        exclusiveMinimum: 0
                        type: number
                      - type: 'null'
                negatives:
                  description: Any pairs outside the relation or, for equality and reversal, only near
                    misses.
                  default: random
                  anyOf:
                  - enum:
                    - random
                    - near-miss
                    type: string
                  - type: array
                    items:
                      enum:
                      - random
                      - near-miss
                      type: string
                distance:
                  description: The number of digits in which a near miss differs from a match.
                  default: 1
                  anyOf:
                  - minimum: 1
                    type: integer
                  - type: array
                    items:
                      minimum: 1
                      type: integer
                coverage:
                  description: 'For equality: every vector of the test set, from equal and unequal pairs
                    alike, also stands

                    in an unequal training pair, in the first position (one) or in each position (both).
                    These

                    pairs replace random ones, so `both` pairs the test vectors with each other to fit
                    them in.'
                  default: none
                  anyOf:
                  - enum:
                    - none
                    - one
                    - both
                    type: string
                  - type: array
                    items:
                      enum:
                      - none
                      - one
                      - both
                      type: string
                test_on:
                  description: '`any-pairs` draws every pair with replacement, so that test pairs may
                    be trained on. For

                    equality, `new-vectors` makes each set''s unequal pairs of the vectors in its equal
                    ones, and

                    with `new-bit` the last digit is 0 in training and validation, and 1 in the test.'
                  default: new-pairs
                  anyOf:
                  - enum:
                    - new-pairs
                    - any-pairs
                    - new-vectors
                    - new-bit
                    type: string
                  - type: array
                    items:
                      enum:
                      - new-pairs
                      - any-pairs
                      - new-vectors
                      - new-bit
                      type: string
              type: object
          encoding:
            anyOf:
            - $ref: '#/$defs/Encoding'
            - type: array
              items:
                $ref: '#/$defs/Encoding'
          learner:
            anyOf:
            - anyOf:
              - type: string
              - $ref: '#/$defs/Learner'
            - type: array
              items:
                anyOf:
                - type: string
                - $ref: '#/$defs/Learner'
          trials:
            anyOf:
            - maximum: 10000
              minimum: 1
              type: integer
            - type: 'null'
            default: null
            description: 'Independent repetitions: 10 for `vectors`, otherwise 40.'
          seed:
            anyOf:
            - minimum: 0
              type: integer
            - type: 'null'
            default: null
            description: 'In place of the study''s, for this experiment''s data, codes and training. The
              CNN keeps the

              study''s seed, and so is not trained again.'
          probes:
            additionalProperties: true
            description: 'Further sequences to rate, by name: `{repeats: ["A A", "Z Z"]}`, or with a label,

              `{repeats: {sequences: [...], label: 1}}`. They count in no loss, accuracy or gap.'
            type: object
          select:
            default: []
            description: 'Swept settings of the learner, of which each trial reports the values with the
              lowest

              validation loss. `epochs`, if it is not swept, chooses the stopping epoch.'
            items:
              type: string
            type: array
          contest:
            additionalProperties: true
            description: 'Training settings that every network gets and none may change. Each learner''s
              sweeps are

              selected, and may not outnumber those here. The study''s `entrants` join the learners.'
            type: object
          keep:
            default: []
            description: 'What to store besides: every item''s output, and the trained networks.'
            items:
              enum:
              - items
              - weights
              type: string
            type: array
          leave_out:
            default: []
            description: Cells to drop from the sweeps, by the names that `check` shows.
            items:
              type: string
            type: array
          note:
            default: ''
            description: Printed on the experiment's figures, tables and methods.
            type: string
          plot:
            $ref: '#/$defs/Look'
            default:
              labels: {}
              size: null
              range: {}
              style: {}
              svg: false
            description: The title, labels and size of the experiment's plots.
        required: []
        type: object
      - type: 'null'
    description: Experiments by name. `null` removes one that an earlier file defined.
    type: object
  entrants:
    anyOf:
    - type: string
    - items:
        anyOf:
        - type: string
        - additionalProperties: true
          type: object
      type: array
    - additionalProperties: true
      type: object
    description: 'Learners to add to every experiment that has a `contest`, as those of

      [the leaderboard](../docs/leaderboard.md) do.'
  claims:
    description: What the study expects to find, each with a [verdict](../docs/claims.md).
    items: {}
    type: array
  figures:
    additionalProperties: true
    description: '[Curves, interval plots and heat maps](../docs/plots.md), by file name; or the `plot`
      of a

      paper''s figure.'
    type: object
  plot:
    $ref: '#/$defs/Look'
    default:
      labels: {}
      size: null
      range: {}
      style: {}
      svg: false
    description: How every figure looks. An experiment's `plot` and a figure's win over it.
type: object
