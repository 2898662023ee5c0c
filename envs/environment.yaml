# For `--sdm conda`. Jobs import this project's code by its path, so it is not listed.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - charset-normalizer==3.5.3
      - filelock==4.7.0
      - h5py==3.14.0
      - huggingface-hub==2.8.0
      - jinja2==3.1.6
      - keras==3.16.0
      - matplotlib==3.11.2
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pandas==3.1.2
      - platformdirs==4.16.0
      - psutil==7.2.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pypi-simple==1.8.0
      - requests==2.34.2
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - tensorflow==2.22.0
      - tokenizers==1.0.0
