# For --sdm conda: the package's dependencies at the versions of pins.txt, which a test holds them to.
# They are spelled out because Snakemake copies this file alone. Jobs take phonascope itself from where it runs.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - av==18.1.1
      - charset-normalizer==3.5.3
      - filelock==4.7.0
      - fonttools==4.69.1
      - huggingface_hub==2.9.0
      - Jinja2==3.1.6
      - matplotlib==3.11.2
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pandas==3.1.2
      - praatio==6.2.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyroomacoustics==0.11.0
      - PyYAML==6.0.5
      - requests==2.34.2
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - snakemake==9.27.2
      - snakemake-executor-plugin-slurm==2.8.0
      - soundfile==0.14.0
      - soxr==1.2.0
      - torch==2.13.0
      - tqdm==4.70.2
      - transformers==5.27.1
      - urllib3==2.8.1
      - wfdb==7.2.0
